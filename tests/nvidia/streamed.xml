<?xml version="1.0"?>
<!-- A user's set with counters that the SMs stream in pieces. -->
<metrics>
  <set symbol_name="Streamed" name="Instructions, DRAM reads and warps">
    <counter symbol_name="InstructionsExecuted" name="Instructions" units="instructions"
             data_type="uint64" equation="sm__inst_executed.sum"/>
    <counter symbol_name="MemoryBytesRead" name="DRAM read" units="bytes" data_type="uint64"
             equation="dram__bytes_read.sum"/>
    <counter symbol_name="WarpCycles" name="Warps in each cycle" units="events" data_type="uint64"
             equation="sm__warps_active.sum"/>
  </set>
</metrics>
