// ENTRY makes a C function of a bare Go function, which takes an *Incoming.
#ifdef GOARCH_amd64
#define ENTRY(name, function) \
	TEXT name(SB), NOSPLIT|NOFRAME, $0; \
	LEAQ function(SB), R10;             \
	JMP  govm_cc_enter(SB)
#else
#define ENTRY(name, function) \
	TEXT name(SB), NOSPLIT|NOFRAME, $0; \
	MOVD $function(SB), R9;             \
	JMP  govm_cc_enter(SB)
#endif
