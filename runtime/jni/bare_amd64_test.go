package jni_test

import (
	"debug/elf"
	"debug/gosym"
	"encoding/binary"
	"regexp"
	"testing"

	"govm/internal/must"
	"govm/vmd/vmtest"
)

// callees finds the functions that f calls or jumps to. Bytes that only look like such an instruction hardly ever lead
// to the start of one.
func callees(table *gosym.Table, text *elf.Section, f *gosym.Func) (found []*gosym.Func) {
	const call, jump, size = 0xE8, 0xE9, 5
	code := make([]byte, f.End-f.Entry)
	must.Get(text.ReadAt(code, int64(f.Entry-text.Addr)))
	for i := 0; i+size <= len(code); i++ {
		if code[i] == call || code[i] == jump {
			target := f.Entry + uint64(i+size) + uint64(int32(binary.LittleEndian.Uint32(code[i+1:])))
			if callee := table.PCToFunc(target); callee != nil && callee.Entry == target {
				found = append(found, callee)
			}
		}
	}
	return found
}

// A breach would crash only now and then, as when Go's collector is marking.
func TestBareCodeNeedsNothingOfGo(t *testing.T) {
	t.Parallel()
	file := must.Get(elf.Open(vmtest.Open(t).Command("govmd")))
	defer file.Close()
	text := file.Section(".text")
	table := must.Get(gosym.NewTable(nil, gosym.NewLineTable(must.Get(file.Section(".gopclntab").Data()), text.Addr)))
	isBare := regexp.MustCompile(`runtime/(jni|env|exec)/bare\w*\.go$`)
	ofGo := regexp.MustCompile(`^(runtime|sync|internal/sync)\.`)
	harmless := regexp.MustCompile(`^runtime\.(morestack|panic(Bounds|unsafe|shift)|memmove|asmcgocall)`)
	seen := map[*gosym.Func]bool{}
	var visit func(f *gosym.Func, path string)
	visit = func(f *gosym.Func, path string) {
		switch {
		case seen[f] || harmless.MatchString(f.Name):
		case ofGo.MatchString(f.Name):
			t.Errorf("%s calls %s", path, f.Name)
		default:
			seen[f] = true
			for _, callee := range callees(table, text, f) {
				visit(callee, path+" > "+f.Name)
			}
		}
	}
	for i, f := range table.Funcs {
		if source, _, _ := table.PCToLine(f.Entry); isBare.MatchString(source) {
			visit(&table.Funcs[i], "bare")
		}
	}
	if len(seen) < 50 {
		t.Errorf("only %d functions are bare", len(seen))
	}
}
