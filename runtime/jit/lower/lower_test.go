package lower

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm"
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
	"govm/runtime/meta"
)

// The barriers that the collectors declare.
var (
	cards    = heap.Barriers{Cards: true}
	snapshot = heap.Barriers{Cards: true, Snapshot: true}
	healing  = heap.Barriers{Cards: true, Load: true}
)

// lowered returns the result from the graph, and gives its code.
func lowered(g *ssatest.Graph, barriers heap.Barriers, result *ssa.Value) abi.Code {
	g.Return(result)
	return Target{Machine: testMachine(), Barriers: barriers}.Function(g.Func, 0).Place(0)
}

// expect compares the code from its first block on with operations that are separated by semicolons or lines.
func expect(t *testing.T, code abi.Code, want string) {
	t.Helper()
	_, body, _ := strings.Cut(string(code.Bytes), "L1:\n")
	lines := regexp.MustCompile(`\s*[;\n]\s*`).Split(strings.TrimSpace(want), -1)
	if diff := cmp.Diff(lines, strings.Split(body, "\n")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func expectSites(t *testing.T, code abi.Code, want ...abi.Op) {
	t.Helper()
	var got []abi.Op
	for _, site := range code.Sites {
		got = append(got, site.Op)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the sites are %v, want %v", got, want)
	}
}

const markCard = "temp = Add r0 1; temp = Ushr temp 6; [heap+temp+cards] = 1;"

func TestAStoreGetsTheDeclaredBarriers(t *testing.T) {
	const exit = "result = 0; return"
	marking := fmt.Sprintf("if [thread+%d] != 0 goto L5;", abi.ThreadNotes)
	const noting = "; L5:; temp = [heap+r0*8+12]; call StubNote; if outcome == success goto L4; goto L3"
	for barriers, want := range map[heap.Barriers]string{
		{}:    "[heap+r0*8+12] = r1;" + exit,
		cards: "[heap+r0*8+12] = r1;" + markCard + exit,
		snapshot: marking + "L4:; [heap+r0*8+12] = r1;" + markCard + "L2:;" + exit + "; L3:; call StubSlow; goto L2" +
			noting,
		healing: "[heap+r0*8+12] = r1;" + markCard + exit,
	} {
		g := ssatest.New()
		object, value := g.Param(ssa.Ref), g.Param(ssa.Ref)
		g.Put(object, 12, value)
		expect(t, lowered(g, barriers, g.Int(0)), want)
	}
}

func TestNoCardIsMarkedForNullOrANumber(t *testing.T) {
	g := ssatest.New()
	object := g.Param(ssa.Ref)
	g.Put(object, 12, g.Null())
	g.Put(object, 16, g.Int(1<<20)) // too large for this machine's immediates
	expect(t, lowered(g, cards, object), "[heap+r0*8+12] = 0; r15 = 1048576; [heap+r0*8+16] = r15; result = r0; return")
}

func TestAStaleValueSendsALoadToTheRuntime(t *testing.T) {
	g := ssatest.New()
	code := lowered(g, healing, g.Get(ssa.Ref, g.Param(ssa.Ref), 12))
	expect(t, code, `
		result = [heap+r0*8+12]; temp = Ushr result 13; if [heap+temp+stale] != 0 goto L3
		L2:; r0 = result; result = r0; return
		L3:; call StubSlow; goto L2`)
	expectSites(t, code, abi.OpLoad)
	if site := code.Sites[0]; site.Scope != nil || site.Args[0] != inRegister(0) || site.Address.At(0) != 12 {
		t.Errorf("the site is %+v, with %+v", site, site.Details)
	}
}

func TestAReferentIsLeftToTheRuntimeWhileReferencesAreCleared(t *testing.T) {
	g := ssatest.New()
	load := g.Get(ssa.Ref, g.Param(ssa.Ref), 12)
	load.Access.Peek = true
	expect(t, lowered(g, healing, load), fmt.Sprintf(`temp = [thread+%d]; if [temp+%d] != 0 goto L3
		result = [heap+r0*8+12]; temp = Ushr result 13; if [heap+temp+stale] != 0 goto L3
		L2:; r0 = result; result = r0; return
		L3:; call StubSlow; goto L2`, abi.ThreadPhase, phaseClearing))
}

func TestWhichLoadsHaveASlowPath(t *testing.T) {
	for _, row := range []struct {
		barriers       heap.Barriers
		referent, peek bool
		want           []abi.Op
	}{
		{cards, true, false, nil},
		{snapshot, false, false, nil},
		{snapshot, true, false, []abi.Op{abi.OpLoad}},
		{snapshot, false, true, nil},
		{healing, false, true, []abi.Op{abi.OpPeek}},
	} {
		g := ssatest.New()
		load := g.Get(ssa.Ref, g.Param(ssa.Ref), 12)
		load.Access.Referent, load.Access.Peek = row.referent, row.peek
		expectSites(t, lowered(g, row.barriers, load), row.want...)
	}
}

func TestASwapKeepsItsOutcomeWhileItMarksTheCard(t *testing.T) {
	g := ssatest.New()
	swap := g.Op(ssa.Swap, ssa.Int, g.Param(ssa.Ref), g.Int(12), g.Param(ssa.Ref), g.Param(ssa.Ref))
	swap.Access = ssa.Access{Kind: 'L', Scale: 1, Space: ssa.Anywhere}
	expect(t, lowered(g, cards, swap), "result = r1; swap [heap+r0*8+12] to r2; result = outcome == success;"+
		markCard+"r0 = result; result = r0; return")
}

func TestASwapThatFailsIsTriedAgainWithTheLoadBarrier(t *testing.T) {
	g := ssatest.New()
	swap := g.Op(ssa.Swap, ssa.Int, g.Param(ssa.Ref), g.Int(12), g.Param(ssa.Ref), g.Param(ssa.Ref))
	swap.Access = ssa.Access{Kind: 'L', Scale: 1, Space: ssa.Anywhere}
	expect(t, lowered(g, healing, swap), "result = r1; swap [heap+r0*8+12] to r2; result = outcome == success;"+
		"if result == 0 goto L3;"+markCard+"L2:; r0 = result; result = r0; return; L3:; call StubSlow; goto L2")
}

func TestAnAccessThatMayFaultHasASiteAtItsInstruction(t *testing.T) {
	g := ssatest.New()
	object, address := g.Param(ssa.Ref), g.Param(ssa.Long)
	load := g.Keeping(g.Op(ssa.Load, ssa.Int, object, address), address)
	load.Access = ssa.Access{Kind: 'B', Scale: 1, Space: ssa.Anywhere}
	code := lowered(g, cards, load)
	expect(t, code, "temp = &[heap+r0*8+0]; if r0 == 0: temp = r0; r0 = signed [temp+r1+0]; result = r0; return")
	if line := strings.Split(string(code.Bytes), "\n")[code.Sites[0].Offset]; !strings.Contains(line, "signed") {
		t.Errorf("the site is at %q", line)
	}
}

func TestAnArrayIsTakenFromTheThreadsBuffer(t *testing.T) {
	g := ssatest.New()
	kept := g.Param(ssa.Ref)
	array := g.Keeping(g.Op(ssa.NewArray, ssa.Ref, g.Param(ssa.Int)), kept)
	array.Subject = &class.Class{Meta: 640, Record: &meta.Class{}}
	array.Subject.Record.ElementShift = 2
	code := lowered(g, cards, array)
	expect(t, code, `
		result = [thread.Top]; temp = &[result+r1*4+23]; temp = And temp -8; if temp >u [thread.End] goto L3
		[thread.Top] = temp; [heap+result+8] = 640; [heap+result+12] = r1; result = Ushr result 3
		L2:; r1 = result; result = r1; return
		L3:; call StubSlow; goto L2`)
	expectSites(t, code, abi.OpNewArray)
	if site := code.Sites[0]; !slices.Equal(site.Refs, []abi.Location{inRegister(0)}) || site.Args[0] != inRegister(1) {
		t.Errorf("the site has the references %v, and the arguments %v", site.Refs, site.Args)
	}
}

func TestAMonitorTriesItsStubFirst(t *testing.T) {
	g := ssatest.New()
	g.Keeping(g.Op(ssa.Lock, ssa.Void, g.Param(ssa.Ref)))
	g.Op(ssa.Unlock, ssa.Void)
	code := lowered(g, cards, g.Int(0))
	expect(t, code, `
		temp = r0; call StubLock; if outcome != success goto L3; L2:
		call StubUnlock; if outcome != success goto L5; L4:
		result = 0; return
		L3:; call StubSlow; goto L2
		L5:; call StubSlow; goto L4`)
	expectSites(t, code, abi.OpLock, abi.OpUnlock)
}

func TestACastLooksWhereItsClassWouldBe(t *testing.T) {
	const null, exit = "if r0 == 0 goto L3;", "L3:; result = r0; return; L2:; call StubSlow"
	for _, row := range []struct {
		flags classfile.Flags
		depth uint32
		want  string
	}{
		{classfile.Final, 1, "if [heap+r0*8+8] != 640 goto L2;"},
		{0, 2, fmt.Sprintf("temp = [heap+r0*8+8]; if [heap+temp+meta+%d] != 77 goto L2;", abi.ClassDisplay+8)},
		{classfile.Interface, meta.DisplaySize, `temp = [heap+r0*8+8]; if [heap+temp+meta-4] == 77 goto L3; result = 77
			L4:; temp = Sub temp 4; if [heap+temp+meta+0] == 0 goto L2; if result != [heap+temp+meta+0] goto L4;`},
	} {
		g := ssatest.New()
		object := g.Param(ssa.Ref)
		cast := g.Guard(object, ssa.Castable, g.Null())
		cast.Subject = &class.Class{Meta: 640, Flags: row.flags, Record: &meta.Class{Key: 77, Depth: row.depth}}
		code := lowered(g, cards, object)
		expect(t, code, null+row.want+exit)
		expectSites(t, code, abi.OpTrap)
	}
}

func TestACallListsTheReferencesThatItSpills(t *testing.T) {
	g := ssatest.New()
	object, x := g.Param(ssa.Ref), g.Param(ssa.Int)
	answer := g.Keeping(g.Call(ssa.Int, x), object, g.Int(9))
	code := lowered(g, cards, g.Op(ssa.Sub, ssa.Int, answer, x))
	expect(t, code, fmt.Sprintf(`
		[stack+0] = r0; [stack+8] = r1; r0 = r1; result = 1; call [heap+result+meta+%d]; patch; r1 = result
		r15 = [stack+8]; r1 = Sub r1 r15; result = r1; stack = Add stack 24; return`, abi.MethodCode))
	site := code.Sites[0]
	values := []abi.Location{inSlot(0), abi.Locate(abi.InConstants, 0)}
	if !slices.Equal(site.Refs, values[:1]) || !slices.Equal(site.Values, values) || code.Constants[0] != 9 {
		t.Errorf("the site is %+v, and the constants are %v", site, code.Constants)
	}
}

func TestASwitchHasATableOnlyForDenseKeys(t *testing.T) {
	for want, keys := range map[string][]int32{
		"temp = Add r0 -10\nif temp >u 5 goto": {10, 11, 13, 15},
		"if r0 >= 300 goto":                    {10, 200, 300, 4000},
	} {
		g := ssatest.New()
		g.Op(ssa.Switch, ssa.Void, g.Param(ssa.Int))
		g.At.Keys, g.At.Targets = keys, []int{1, 1, 1, 1}
		otherwise, found := g.NewBlock(0.5), g.NewBlock(0.5)
		g.At.Link(otherwise)
		g.At.Link(found)
		g.Join(otherwise, found)
		code := string(lowered(g, cards, g.Phi(g.Int(0), g.Int(1))).Bytes)
		if !strings.Contains(code, want) || strings.Contains(code, "one of") != (keys[3] == 15) {
			t.Errorf("for %v:\n%s", keys, code)
		}
	}
}

func TestMovesHappenAsIfAtOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sources := rapid.SliceOfN(rapid.IntRange(0, 5), 6, 6).Draw(t, "sources")
		value := ssatest.New().Param(ssa.Int)
		var moves []regalloc.Move
		holds := make(map[string]int)
		for to, from := range sources {
			source := regalloc.Placed{Value: value, Reg: Reg(from)}
			moves = append(moves, regalloc.Move{To: regalloc.Placed{Reg: Reg(to)}, From: source})
			holds[regText(Reg(to))] = to
		}
		code := new(listing)
		f := function{writer: writer{code, Target{Machine: testMachine()}}}
		f.moveAll(moves)
		for _, line := range code.lines {
			to, from, _ := strings.Cut(line, " = ")
			holds[to] = holds[from]
		}
		for to, from := range sources {
			if holds[regText(Reg(to))] != from {
				t.Fatalf("r%d lacks the value of r%d after %q", to, from, code.lines)
			}
		}
	})
}

func TestTheCopyingStubsHaveJustTheDeclaredBarriers(t *testing.T) {
	for _, barriers := range []heap.Barriers{{}, cards, snapshot, healing} {
		code, _ := Target{Machine: testMachine(), Barriers: barriers}.Stubs(abi.Environment{})
		stubs := strings.Split(string(code), "align")
		has := func(s abi.Stub, pattern string, args ...any) bool {
			return regexp.MustCompile(fmt.Sprintf(pattern, args...)).MatchString(stubs[s])
		}
		found := heap.Barriers{
			Cards:    has(abi.StubArrayCopy, `(?s)call .*cards\] = 1`), // after the copy
			Snapshot: has(abi.StubArrayCopy, `if \[thread\+%d\] != 0 goto StubCallGo`, abi.ThreadNotes),
			Load:     has(abi.StubArrayCopy, `stale\] != 0 goto StubCallGo`),
		}
		if found != barriers {
			t.Errorf("arraycopy has %+v, want %+v", found, barriers)
		}
		if has(abi.StubClone, "stale") != barriers.Load || has(abi.StubClone, "cards") {
			t.Errorf("with %+v, clone is:%s", barriers, stubs[abi.StubClone])
		}
		if has(abi.StubCopyChecked, "cards") != barriers.Cards {
			t.Errorf("with %+v, the checked copy is:%s", barriers, stubs[abi.StubCopyChecked])
		}
	}
}

func TestAnAccessDoesTheNullCheckBeforeIt(t *testing.T) {
	g := ssatest.New()
	object := g.Param(ssa.Ref)
	g.Guard(object, ssa.Ne, g.Null(), object)
	code := lowered(g, cards, g.Get(ssa.Int, object, 12))
	expect(t, code, "r0 = [heap+r0*8+12]; result = r0; return")
	expectSites(t, code, abi.OpTrap)
}

func TestAStoreThatInitializesNeedsNoBarrier(t *testing.T) {
	g := ssatest.New()
	object, value := g.Param(ssa.Ref), g.Param(ssa.Ref)
	g.Put(object, 12, value).Initializes = true
	expect(t, lowered(g, snapshot, g.Int(0)), "[heap+r0*8+12] = r1; result = 0; return")
}

func TestABlockThatAPassHasMadeStandsForWhatLeadsToIt(t *testing.T) {
	inlined := abi.Origin{Source: 2, Index: 3}
	g := ssatest.New()
	object := g.Param(ssa.Ref)
	g.Put(object, 12, g.Int(1)).Origin = inlined
	yes, no := g.Fork(object, ssa.Eq, g.Null())
	g.Join(yes, no)
	code := lowered(g, cards, g.Phi(g.Int(7), g.Int(8)))
	lines := strings.Split(string(code.Bytes), "\n")
	for _, move := range []string{"r15 = 7", "r15 = 8"} {
		if at := slices.Index(lines, move); at < 0 || code.OriginAt(at) != inlined {
			t.Errorf("%s has the marks %v in:\n%s", move, code.Marks, code.Bytes)
		}
	}
}
