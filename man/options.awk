# Turns the options of a --help text into the manual's, so that the two cannot drift apart.
function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return (text ~ /^[.']/ ? "\\&" : "") text
}

/^  (-[A-Za-z], |    )--/ {
    sub(/^ +/, "")
    gap = index($0, "  ")
    print ".TP"
    print "\\fB" roff(gap ? substr($0, 1, gap - 1) : $0) "\\fR"
    $0 = gap ? substr($0, gap) : ""
    in_option = 1
    if (!gap)
        next
}

in_option && /^  +[^ ]/ {
    sub(/^ +/, "")
    print roff($0)
    next
}

{ in_option = 0 }
