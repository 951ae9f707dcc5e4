<metrics><set name="All" symbol_name="All" hw_config_guid="0" oa_format="256B_GENERIC_NOA16">
<counter name="a" symbol_name="GpuTime" description="&lt;" data_type="uint64" units="ns" mdapi_group="G/H" equation="GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV"/>
<counter name="b" symbol_name="GpuBusy" description="" data_type="float" units="percent" equation="A 0 READ 100 FMUL GPU_CLOCK 0 READ FDIV 1.5 FADD 2 FSUB B 1 READ FMAX"/>
<counter name="c" symbol_name="C" description="" data_type="uint64" units="bytes" availability="$SliceMask 0x1 AND true &amp;&amp;" equation="C 7 READ $GpuTime UADD $GpuBusy USUB 3 UMIN 2 &lt;&lt; 1 &gt;&gt; $EuCoresTotalCount UGTE"/>
<register_config type="NOA" availability="$DualSubsliceMask 2 AND"><register type="NOA" address="0x9888" value="0x1"/></register_config>
<register_config type="FLEX"><register type="FLEX" address="0xE458" value="0x5"/></register_config>
</set></metrics>
