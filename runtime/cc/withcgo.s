//go:build cgo

#include "textflag.h"
#include "entry.h"

ENTRY(govm_cc_find, ·findOnSystemStack)

TEXT govm_cc_dlsym(SB), NOSPLIT|NOFRAME, $0
	JMP govm_cc_libcDlsym(SB)
