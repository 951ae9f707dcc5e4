#pragma once

/*
 * Cuts a demangled function down to its name, in place, and returns where that starts:
 * "void ns::add<float, 4>(float*, int)" becomes "ns::add<float, 4>".
 */
char *signature_name(char *signature);
