package mutants

import (
	"slices"

	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

// frame holds the types of the locals and of the operand stack.
type frame struct{ locals, stack string }

// label is a place in the code. One with no locals is never jumped to.
type label struct {
	frame
	index, bci int
}

// instruction is a label, straight code, or the opcode of a jump.
type instruction struct {
	label   *label
	bytes   []byte
	targets []*label
	// fixed keeps it from mutation; a fixed jump belongs to a loop that ends by itself.
	fixed bool
}

type handler struct {
	start, end, target *label
	class              uint16
}

type method struct {
	flags            cf.Flags
	name, descriptor string
	// The code is between the prologue, and the epilogue that runs when the fuel is used up.
	prologue, code, epilogue []instruction
	blocks                   []*label
	handlers                 []handler
	fuel                     int
}

// burners marks the instructions in front of which fuel is burnt, so that every cycle has one.
func (m *method) burners() []bool {
	for i, in := range m.code {
		if in.label != nil {
			in.label.index = i
		}
	}
	burns := make([]bool, len(m.code)+1)
	burns[0] = true // against recursion
	for i, in := range m.code {
		backward := slices.ContainsFunc(in.targets, func(l *label) bool { return l.index < i })
		if in.fixed || !backward && cf.OpAt(in.bytes, 0) != cf.Ret {
			continue
		}
		// Some way up, to leave the end of a loop as the translator likes it.
		at := i
		for at > max(0, i-i%5) && m.code[at-1].label == nil && m.code[at-1].targets == nil {
			at--
		}
		burns[at] = true
	}
	for _, h := range m.handlers {
		if h.target.index < h.end.index {
			burns[h.target.index+1] = true
		}
	}
	return burns
}

func (m *method) assemble(c *classtest.Class) {
	all, exit := slices.Clone(m.prologue), m.epilogue[0].label
	var handlers []handler
	burns := m.burners()
	for i, in := range m.code {
		if burns[i] { // a division by zero, whose handler goes before all others
			h := handler{new(label), new(label), exit, 0}
			handlers = append(handlers, h)
			useFuel := classtest.Bytes(cf.Iinc, m.fuel, -1, cf.Iconst1, cf.Iload, m.fuel, cf.Idiv, cf.Pop)
			all = append(all, instruction{label: h.start}, instruction{bytes: useFuel},
				instruction{label: h.end})
		}
		all = append(all, in)
	}
	all = append(all, m.epilogue...)
	encode(all) // places the labels
	code := encode(all)
	for _, h := range append(handlers, m.handlers...) {
		if h.start.bci < h.end.bci {
			c.Handlers = append(c.Handlers, cf.Handler{
				Start: uint16(h.start.bci), End: uint16(h.end.bci), Target: uint16(h.target.bci), CatchType: h.class,
			})
		}
	}
	c.MaxStack, c.MaxLocals = 64, uint16(m.fuel+1)
	if c.Major >= cf.Java6 {
		c.Frames = stackMap(c, all)
	}
	c.Method(m.flags, m.name, m.descriptor, code)
}

func encode(all []instruction) (code []byte) {
	for _, in := range all {
		bci := len(code)
		if in.label != nil {
			in.label.bci = bci
		}
		code = append(code, in.bytes...)
		if in.targets == nil {
			continue
		}
		far := func(i int) int32 { return int32(in.targets[i].bci - bci) }
		cases := int32(len(in.targets) - 1)
		switch op := cf.Op(in.bytes[0]); op {
		case cf.GotoW, cf.JsrW:
			code = append(code, classtest.Bytes(far(0))...)
		case cf.Tableswitch, cf.Lookupswitch:
			words := []int32{far(0), cases}
			if op == cf.Tableswitch {
				words = []int32{far(0), -1, cases - 2}
			}
			for i := range cases {
				if op == cf.Lookupswitch {
					words = append(words, i*i)
				}
				words = append(words, far(int(i)+1))
			}
			code = append(code, classtest.Bytes(make([]byte, -len(code)&3), words)...)
		default:
			code = append(code, classtest.Bytes(int16(far(0)))...)
		}
	}
	return code
}

func stackMap(c *classtest.Class, all []instruction) []byte {
	const fullFrame, objectType = 255, 7
	types := func(letters string) []byte {
		var count uint16
		var out []byte
		for _, t := range []byte(letters) {
			if simple := slices.Index([]byte("-IFDJN"), t); simple >= 0 {
				count, out = count+1, append(out, byte(simple))
			} else if !isHalf(t) {
				count, out = count+1, append(out, classtest.Bytes(objectType, c.Class(className(t)))...)
			}
		}
		return classtest.Bytes(count, out)
	}
	var count uint16
	var frames []byte
	last := -1
	for _, in := range all {
		if l := in.label; l != nil && l.locals != "" && l.bci > last {
			encoded := classtest.Bytes(fullFrame, uint16(l.bci-last-1), types(l.locals), types(l.stack))
			frames = append(frames, encoded...)
			count, last = count+1, l.bci
		}
	}
	return classtest.Bytes(count, frames)
}
