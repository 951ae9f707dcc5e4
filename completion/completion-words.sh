#!/bin/sh
# Prints the words that may come next, one a line, for the completions of bash and zsh; or nothing,
# where a file's name should. It asks gpuprof, so it knows what that gpuprof knows.
# Usage: completion-words.sh GPUPROF [WORD...] PARTIAL-WORD
gpuprof=$1
shift
subcommand=$1

# Which sets and metrics there are depends on the options so far.
option='' word='' device='' platform='' set=''
for next; do
    case $option in
    -d | --device) device=$word ;;
    --platform) platform=$word ;;
    -m | --set) set=$word ;;
    esac
    [ "$word" = -- ] && exit
    option=$word word=$next
done

listed() {
    "$gpuprof" list "$1" -f json ${device:+-d "$device"} ${platform:+--platform "$platform"} ${3:+-m "$3"} |
        sed -n "s/^      \"$2\": \"\(.*\)\",\{0,1\}\$/\1/p"
}

# Beside those of the set, the main ones of the monitor and of a traced program.
metrics() {
    listed metrics name "$set"
    printf '%s\n' EngineBusy GpuActualFrequency GpuPower GpuEnergy GpuTemperature GpuMemoryUsed \
        Count TimeShare TotalTime MedianTime P95Time P99Time MinTime MaxTime Kernels KernelTime \
        Frames Fps Fps1PercentLow FrameTimeMedian FrameTimeP99 FrameTimeMax \
        FrameTime FrameGpuTime FrameCpuTime PresentWaitTime CompileTime
}

# The word that an option takes beside names, if this subcommand's help has it.
if_offered() {
    "$gpuprof" "$subcommand" --help | tr -s ' \n' ' ' | grep -q "$2" && echo "$1"
}

# The choices that an option names when it is given a wrong one.
choices() {
    "$gpuprof" "$subcommand" "$option" '?' 2>&1 | sed -n 's/.*choose from //p' | tr -s ', ' '\n' | grep -vx or
}

{
    if [ $# -le 1 ]; then
        "$gpuprof" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p'
        exit
    fi
    case $option in
    -d | --device)
        listed devices address
        if_offered all 'commas, or all'
        ;;
    --platform) listed platforms name ;;
    -m | --set)
        listed sets name
        if_offered verdict "'verdict'"
        ;;
    -c | --metrics) metrics | awk -v before="${word%"${word##*,}"}" '{ print before $0 }' ;;
    --sort) metrics ;;
    -f | --format | --by | --cpu | --allow) choices ;;
    *)
        case $word in
        -*) "$gpuprof" "$subcommand" --help | sed -n 's/^  ....\(--[a-z-]*\).*/\1/p' ;;
        *) [ "$option" != list ] || printf '%s\n' devices sets metrics platforms ;;
        esac
        ;;
    esac
} 2>/dev/null
