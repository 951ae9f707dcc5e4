<?xml version="1.0"?>
<!-- A user's set with a counter that the SMs stream in pieces. -->
<metrics>
  <set symbol_name="Streamed" name="Instructions and DRAM reads">
    <counter symbol_name="InstructionsExecuted" name="Instructions" units="instructions"
             data_type="uint64" equation="sm__inst_executed.sum"/>
    <counter symbol_name="MemoryBytesRead" name="DRAM read" units="bytes" data_type="uint64"
             equation="dram__bytes_read.sum"/>
  </set>
</metrics>
