<?xml version="1.0"?>
<!--
  Names that mean the same on every GPU. Each is added to a set that lacks it, by the first of its
  equations (parted by ";") whose counters the set has.
-->
<set symbol_name="CommonNames">
  <counter symbol_name="GpuTime" name="GPU time"
           mdapi_group="GPU" units="ns" data_type="uint64"
           equation="GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV"
           description="Time measured, by the GPU's own clock."/>
  <counter symbol_name="GpuCoreClocks" name="GPU clocks"
           mdapi_group="GPU" units="cycles" data_type="uint64"
           equation="GPU_CLOCK 0 READ"
           description="Cycles of the GPU core clock."/>
  <counter symbol_name="AvgGpuCoreFrequency" name="Average frequency"
           mdapi_group="GPU" units="hz" data_type="uint64"
           equation="$GpuCoreClocks 1000000000 UMUL $GpuTime UDIV"
           description="Core clock cycles for each second measured. Idle time counts, at the idle frequency."/>
  <counter symbol_name="GpuBusy" name="GPU busy cycles"
           mdapi_group="GPU" units="percent" data_type="float"
           equation="$GPU_BUSY"
           description="Share of the clock cycles, not of the time, in which the GPU had commands to work on."/>
  <!-- Summed in hundredths of a tick. GpuBusy can read 100.003: its two counters are latched apart. -->
  <counter symbol_name="GpuBusyTime" name="GPU busy time"
           mdapi_group="GPU" units="ns" data_type="uint64"
           equation="GPU_TIME 0 READ $GpuBusy 100 FMIN FMUL SUMSTEPS 10000000 UMUL $GpuTimestampFrequency UDIV"
           description="Time in which the GPU had commands to work on: what the work cost, however long the run was."/>
  <counter symbol_name="GpuUtilization" name="GPU utilization"
           mdapi_group="GPU" units="percent" data_type="float"
           equation="$GpuBusyTime 100 FMUL $GpuTime FDIV"
           description="Share of the time in which the GPU had commands to work on."/>
  <counter symbol_name="EuActive" name="EUs active"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="$XveActive; $XVE_ACTIVE; $EU_ACTIVE_CYCLES"
           description="Share of the cycles in which an EU ran an instruction, averaged over all EUs."/>
  <counter symbol_name="EuStall" name="EUs stalled"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="$XveStall; $XVE_STALL; $EU_STALL_CYCLES"
           description="Share of the cycles in which an EU held threads but could run none, averaged over all EUs."/>
  <counter symbol_name="EuThreadOccupancy" name="EU occupancy"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="$XveThreadOccupancy; $XVE_THREADS_OCCUPANCY_ALL; $EU_THREADS_OCCUPANCY_ALL"
           description="Share of the EUs' thread slots that held a thread."/>
  <counter symbol_name="TensorActive" name="Matrix engines active"
           mdapi_group="EU Array" units="percent" data_type="float"
           equation="$XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION; $XmxActive; $XVE_INST_EXECUTED_XMX_ALL_UTILIZATION;
                     $XVE_INST_EXECUTED_ALU2_ALL 200 FMUL $EuCoresTotalCount FDIV $GpuCoreClocks FDIV"
           description="Share of the cycles in which a matrix engine worked, averaged over all EUs."/>
  <counter symbol_name="SamplersBusy" name="Samplers busy"
           mdapi_group="Sampler" units="percent" data_type="float"
           equation="$SAMPLER_ACTIVE"
           description="Share of the cycles in which the texture samplers had work."/>
  <counter symbol_name="MemoryBytesRead" name="Memory read"
           mdapi_group="Memory" units="bytes" data_type="uint64"
           equation="$GtiReadThroughput; $GPU_MEMORY_BYTE_READ"
           description="Bytes that the GPU read from beyond its own caches."/>
  <counter symbol_name="MemoryBytesWritten" name="Memory written"
           mdapi_group="Memory" units="bytes" data_type="uint64"
           equation="$GtiWriteThroughput; $GPU_MEMORY_BYTE_WRITE"
           description="Bytes that the GPU wrote to beyond its own caches."/>

  <!-- "1 FMUL" keeps a share from being a mere alias, which tables leave out. -->
  <counter symbol_name="MemoryOfPeak" name="Memory traffic, of its peak"
           mdapi_group="Share of the peak" units="percent" data_type="float"
           equation="$DramUtilization 1 FMUL;
                     $MemoryBytesRead $MemoryBytesWritten FADD 100000000000 FMUL $GpuTime FDIV
                     $GpuPeakMemoryBandwidth FDIV"
           description="Bytes read and written, as a share of the most that the memory could carry in that time. An integrated GPU, or a card that gpuprof does not know, needs --memory-bandwidth."/>
  <!-- Up to Gen11 an EU's two pipes take the same work. Later ones, and NVIDIA's, each take their own kind. -->
  <counter symbol_name="VectorOfPeak" name="Vector units, of their peak"
           mdapi_group="Share of the peak" units="percent" data_type="float"
           equation="$XVE_INST_EXECUTED_ALU0_ALL_UTILIZATION $XVE_INST_EXECUTED_ALU1_ALL_UTILIZATION FMAX;
                     $XVE_INST_EXECUTED_ALU0_ALL $XVE_INST_EXECUTED_ALU1_ALL FMAX 100 FMUL
                     $EuCoresTotalCount FDIV $GpuCoreClocks FDIV;
                     $FpuActive $EmActive FMAX;
                     $Fpu0Active $Fpu1Active FADD 2 FDIV;
                     $FmaActive $AluActive FMAX $Fp64Active FMAX $XuActive FMAX"
           description="Share of the execution slots that the busiest kind of arithmetic pipe used, at the clock that it ran at."/>
  <!-- Meteor Lake's sets have the counter, but the chip has no matrix engines. 0 is NVIDIA. -->
  <counter symbol_name="MatrixOfPeak" name="Matrix units, of their peak" versions="0-1269 1274-"
           mdapi_group="Share of the peak" units="percent" data_type="float"
           equation="$TensorActive 1 FMUL"
           description="Share of the cycles in which the matrix units worked, at the clock that they ran at."/>
</set>
