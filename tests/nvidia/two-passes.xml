<?xml version="1.0"?>
<!-- More than an SM can count at once. -->
<metrics>
  <set symbol_name="TwoPasses" name="Instructions in every pipe">
    <counter symbol_name="PipeInstructions" name="Instructions" units="instructions" data_type="uint64"
             equation="sm__inst_executed_pipe_adu.sum sm__inst_executed_pipe_alu.sum UADD
                       sm__inst_executed_pipe_cbu.sum UADD sm__inst_executed_pipe_fma.sum UADD
                       sm__inst_executed_pipe_ipa.sum UADD sm__inst_executed_pipe_lsu.sum UADD
                       sm__inst_executed_pipe_tex.sum UADD sm__inst_executed_pipe_uniform.sum UADD
                       sm__inst_executed_pipe_xu.sum UADD"/>
  </set>
</metrics>
