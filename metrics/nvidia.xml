<?xml version="1.0"?>
<!--
  The sets for NVIDIA's GPUs. A word with "__" in it is a counter as CUPTI names it, and stands for
  its sum over the samples; A*B is the sum of each sample's product. A chip that cannot count a
  whole set in one pass leaves out the counters that come last. Where it lacks a name with a group
  in front, as in TPC.TriageCompute.sm__..., the bare name is tried.

  Prefer an SM's counters that end in _realtime: the others are streamed in many pieces, and
  decoding those can take half a CPU core or more.

  The engine behind GpuBusy has a clock of its own, which slows less in idle than the SMs'. Its
  share is carried over to their clock sample by sample, so that their shares can be divided by it.
  The memory has a third clock, so its share is averaged over time, and goes with GpuUtilization.
-->
<metrics>
  <set symbol_name="Basic" name="SM activity, occupancy, instructions, tensor cores, DRAM and PCIe">
    <counter symbol_name="GpuCoreClocks" name="GPU clocks"
             mdapi_group="GPU" units="cycles" data_type="uint64"
             equation="gpc__cycles_elapsed.avg"
             description="Cycles of the SM clock."/>
    <counter symbol_name="GpuBusy" name="GPU busy cycles"
             mdapi_group="GPU" units="percent" data_type="float"
             equation="gr__cycles_active.sum 100 FMUL gr__cycles_elapsed.sum FDIV
                       $GpuCoreClocks FMUL SUMSTEPS $GpuCoreClocks FDIV"
             description="Share of the SM clock's cycles, not of the time, in which the graphics and compute engine had work."/>
    <counter symbol_name="SmActive" name="SMs active"
             mdapi_group="SM" units="percent" data_type="float"
             equation="sm__cycles_active.sum 100 FMUL sm__cycles_elapsed.sum FDIV"
             description="Share of the cycles in which an SM held a warp, averaged over all SMs."/>
    <counter symbol_name="SmOccupancy" name="SM occupancy"
             mdapi_group="SM" units="percent" data_type="float"
             equation="sm__warps_active_realtime.sum 100 FMUL
                       sm__warps_active_realtime.sum.peak_sustained_elapsed FDIV"
             description="Share of the SMs' warp slots that held a warp."/>
    <counter symbol_name="InstructionsExecuted" name="Instructions"
             mdapi_group="SM" units="instructions" data_type="uint64"
             equation="sm__inst_executed_realtime.sum"
             description="Instructions executed, counted once for each warp."/>
    <counter symbol_name="Ipc" name="Instructions a cycle"
             mdapi_group="SM" units="number" data_type="float"
             equation="sm__inst_executed_realtime.sum sm__cycles_active.sum FDIV"
             description="Warp instructions for each cycle in which an SM was active."/>
    <counter symbol_name="MemoryBytesRead" name="DRAM read"
             mdapi_group="Memory" units="bytes" data_type="uint64"
             equation="dram__bytes_read.sum"
             description="Bytes read from the GPU's own memory."/>
    <counter symbol_name="MemoryBytesWritten" name="DRAM written"
             mdapi_group="Memory" units="bytes" data_type="uint64"
             equation="dram__bytes_write.sum"
             description="Bytes written to the GPU's own memory."/>
    <counter symbol_name="DramUtilization" name="DRAM utilization"
             mdapi_group="Memory" units="percent" data_type="float"
             equation="$MemoryBytesRead $MemoryBytesWritten UADD 100 FMUL
                       dram__bytes.sum.peak_sustained_elapsed FDIV
                       GPU_TIME 0 READ FMUL SUMSTEPS GPU_TIME 0 READ FDIV"
             description="DRAM traffic as a share of the most that it could carry, averaged over time."/>
    <counter symbol_name="TensorActive" name="Tensor pipe active"
             mdapi_group="SM" units="percent" data_type="float"
             equation="sm__pipe_tensor_cycles_active_realtime.sum 100 FMUL
                       sm__pipe_tensor_cycles_active_realtime.sum.peak_sustained_elapsed FDIV"
             description="Share of the cycles in which the tensor cores worked."/>
    <counter symbol_name="PcieBytesRead" name="PCIe received"
             mdapi_group="Memory" units="bytes" data_type="uint64"
             equation="pcie__read_bytes.sum"
             description="Bytes that the GPU received over PCIe."/>
    <counter symbol_name="PcieBytesWritten" name="PCIe sent"
             mdapi_group="Memory" units="bytes" data_type="uint64"
             equation="pcie__write_bytes.sum"
             description="Bytes that the GPU sent over PCIe."/>
  </set>
  <set symbol_name="Pipes" name="How busy each kind of execution pipe is">
    <counter symbol_name="GpuCoreClocks" name="GPU clocks"
             mdapi_group="GPU" units="cycles" data_type="uint64"
             equation="gpc__cycles_elapsed.avg"
             description="Cycles of the SM clock."/>
    <counter symbol_name="GpuBusy" name="GPU busy cycles"
             mdapi_group="GPU" units="percent" data_type="float"
             equation="gr__cycles_active.sum 100 FMUL gr__cycles_elapsed.sum FDIV
                       $GpuCoreClocks FMUL SUMSTEPS $GpuCoreClocks FDIV"
             description="Share of the SM clock's cycles, not of the time, in which the graphics and compute engine had work."/>
    <counter symbol_name="SmActive" name="SMs active"
             mdapi_group="SM" units="percent" data_type="float"
             equation="sm__cycles_active.sum 100 FMUL sm__cycles_elapsed.sum FDIV"
             description="Share of the cycles in which an SM held a warp, averaged over all SMs."/>
    <counter symbol_name="TensorActive" name="Tensor pipe active"
             mdapi_group="SM" units="percent" data_type="float"
             equation="sm__pipe_tensor_cycles_active_realtime.sum 100 FMUL
                       sm__pipe_tensor_cycles_active_realtime.sum.peak_sustained_elapsed FDIV"
             description="Share of the cycles in which the tensor cores worked."/>
    <counter symbol_name="AluActive" name="ALU pipe active"
             mdapi_group="SM" units="percent" data_type="float"
             equation="sm__inst_executed_pipe_alu_realtime.sum 100 FMUL
                       sm__inst_executed_pipe_alu_realtime.sum.peak_sustained_elapsed FDIV"
             description="Integer and logic instructions, as a share of the most that their pipe takes."/>
    <counter symbol_name="FmaActive" name="FMA pipes active"
             mdapi_group="SM" units="percent" data_type="float"
             equation="TPC.TriageCompute.sm__inst_executed_pipe_fma_realtime.sum 100 FMUL
                       TPC.TriageCompute.sm__inst_executed_pipe_fma_realtime.sum.peak_sustained_elapsed FDIV"
             description="FP32 arithmetic and integer products, as a share of the most that their pipes take."/>
    <counter symbol_name="Fp64Active" name="FP64 pipe active"
             mdapi_group="SM" units="percent" data_type="float"
             equation="TPC.TriageCompute.sm__pipe_fp64_cycles_active_realtime.sum 100 FMUL
                       TPC.TriageCompute.sm__pipe_fp64_cycles_active_realtime.sum.peak_sustained_elapsed FDIV"
             description="Share of the cycles in which the FP64 pipe worked."/>
    <counter symbol_name="XuActive" name="XU pipe active"
             mdapi_group="SM" units="percent" data_type="float"
             equation="sm__inst_executed_pipe_xu_realtime.sum 100 FMUL
                       sm__inst_executed_pipe_xu_realtime.sum.peak_sustained_elapsed FDIV"
             description="Transcendental and conversion instructions, as a share of the most that their pipe takes."/>
    <counter symbol_name="LoadStoreActive" name="L1 pipe active"
             mdapi_group="SM" units="percent" data_type="float"
             equation="sm__inst_executed_pipe_l1tex_realtime.sum 100 FMUL
                       sm__inst_executed_pipe_l1tex_realtime.sum.peak_sustained_elapsed FDIV"
             description="Load, store and texture instructions, as a share of the most that their pipes take."/>
  </set>
  <set symbol_name="Cache" name="L1 and L2 hits, and DRAM traffic">
    <counter symbol_name="GpuCoreClocks" name="GPU clocks"
             mdapi_group="GPU" units="cycles" data_type="uint64"
             equation="gpc__cycles_elapsed.avg"
             description="Cycles of the SM clock."/>
    <counter symbol_name="GpuBusy" name="GPU busy cycles"
             mdapi_group="GPU" units="percent" data_type="float"
             equation="gr__cycles_active.sum 100 FMUL gr__cycles_elapsed.sum FDIV
                       $GpuCoreClocks FMUL SUMSTEPS $GpuCoreClocks FDIV"
             description="Share of the SM clock's cycles, not of the time, in which the graphics and compute engine had work."/>
    <counter symbol_name="SmActive" name="SMs active"
             mdapi_group="SM" units="percent" data_type="float"
             equation="sm__cycles_active.sum 100 FMUL sm__cycles_elapsed.sum FDIV"
             description="Share of the cycles in which an SM held a warp, averaged over all SMs."/>
    <counter symbol_name="L1Hits" name="L1 hits"
             mdapi_group="Cache" units="events" data_type="uint64"
             equation="l1tex__t_sectors_lookup_hit.sum"
             description="Sectors of 32 bytes that were found in L1."/>
    <counter symbol_name="L1Misses" name="L1 misses"
             mdapi_group="Cache" units="events" data_type="uint64"
             equation="l1tex__t_sectors_lookup_miss.sum"
             description="Sectors that were not found in L1."/>
    <counter symbol_name="L1HitRate" name="L1 hit rate"
             mdapi_group="Cache" units="percent" data_type="float"
             equation="$L1Hits 100 FMUL $L1Hits $L1Misses UADD FDIV"
             description="Share of the sectors that were found in L1."/>
    <counter symbol_name="L2Sectors" name="L2 sectors"
             mdapi_group="Cache" units="events" data_type="uint64"
             equation="lts__t_sectors.sum"
             description="Sectors of 32 bytes that were looked up in L2."/>
    <counter symbol_name="L2Hits" name="L2 hits"
             mdapi_group="Cache" units="events" data_type="uint64"
             equation="LTS.TriageCompute.lts__average_t_sector_hit_rate_realtime.ratio*lts__t_sectors.sum"
             description="Sectors that were found in L2: an estimate, from each sample's hit rate."/>
    <counter symbol_name="L2HitRate" name="L2 hit rate"
             mdapi_group="Cache" units="percent" data_type="float"
             equation="$L2Hits 100 FMUL $L2Sectors FDIV"
             description="Share of the sectors that were found in L2."/>
    <counter symbol_name="MemoryBytesRead" name="DRAM read"
             mdapi_group="Memory" units="bytes" data_type="uint64"
             equation="dram__bytes_read.sum"
             description="Bytes read from the GPU's own memory."/>
    <counter symbol_name="MemoryBytesWritten" name="DRAM written"
             mdapi_group="Memory" units="bytes" data_type="uint64"
             equation="dram__bytes_write.sum"
             description="Bytes written to the GPU's own memory."/>
    <counter symbol_name="DramUtilization" name="DRAM utilization"
             mdapi_group="Memory" units="percent" data_type="float"
             equation="$MemoryBytesRead $MemoryBytesWritten UADD 100 FMUL
                       dram__bytes.sum.peak_sustained_elapsed FDIV
                       GPU_TIME 0 READ FMUL SUMSTEPS GPU_TIME 0 READ FDIV"
             description="DRAM traffic as a share of the most that it could carry, averaged over time."/>
  </set>
</metrics>
