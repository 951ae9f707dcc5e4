<metrics><set name="All" symbol_name="All" hw_config_guid="0" oa_format="256B_GENERIC_NOA16">
<counter name="a" symbol_name="GpuTime" descrie="uint64" units="ns" mdapi_group="G/H" equation="" oa_format="256B_GENERIC_ UMUL $GpuTimestampFrequency UDIV"/>
<register_config type="FLEX"><register type="FLEX" address="0xE458" value="0x5"/></register_config>
</set></metrics>
