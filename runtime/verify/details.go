package verify

import (
	"fmt"
	"slices"
	"strings"
)

// details returns the "Exception Details" of a VerifyError, laid out as HotSpot's are: people search the web for
// them, and tools read them.
func (v *verifier) details(why reason) string {
	var out strings.Builder
	section := func(title string, lines ...string) {
		if len(lines) > 0 {
			fmt.Fprintf(&out, "  %s:\n    %s\n", title, strings.Join(lines, "\n    "))
		}
	}
	out.WriteString("Exception Details:\n")
	method := v.file.Name + "." + v.method.Name + v.method.Descriptor
	section("Location", fmt.Sprintf("%s @%d: %s", method, why.bci, v.opcodeName(why.bci)))
	section("Reason", why.text)
	section("Current Frame", v.frameLines(why.current)...)
	section("Stackmap Frame", v.frameLines(why.declared)...)
	section("Bytecode", hexLines(v.code.Bytes)...)
	section("Exception Handler Table", v.handlerLines()...)
	section("Stackmap Table", stackMapLines(v.stackMap())...)
	return out.String()
}

func (v *verifier) frameLines(f *declaredFrame) []string {
	if f == nil {
		return nil
	}
	flags := "flags: { }"
	if f.thisUninit {
		flags = "flags: { flagThisUninit }"
	}
	locals, stack := v.typeList(f.locals), v.typeList(f.stack)
	return []string{fmt.Sprint("bci: @", f.bci), flags, "locals: " + locals, "stack: " + stack}
}

func (v *verifier) typeList(slots []vtype) string {
	names := make([]string, len(slots))
	for i, t := range slots {
		names[i] = " " + v.typeName(t)
	}
	return "{" + strings.Join(names, ",") + " }"
}

// hexLines pads the last line with spaces, and has an empty one after a full one.
func hexLines(code []byte) (lines []string) {
	const perLine, width = 16, len(" 0000") * 8
	for start := 0; start <= len(code); start += perLine {
		var groups strings.Builder
		for pair := range slices.Chunk(code[start:min(start+perLine, len(code))], 2) {
			fmt.Fprintf(&groups, " %x", pair)
		}
		lines = append(lines, fmt.Sprintf("%07x:%-*s", start, width, groups.String()))
	}
	return lines
}

func (v *verifier) handlerLines() (lines []string) {
	for _, h := range v.code.Handlers {
		lines = append(lines, fmt.Sprintf("bci [%d, %d] => handler: %d", h.Start, h.End, h.Target))
	}
	return lines
}

// stackMapLines lists a StackMapTable as it is encoded. The table need not be well formed: the list ends where it does.
func stackMapLines(table []byte) (lines []string) {
	p := stackMapPrinter{tableCursor: tableCursor{rest: table}, bci: -1}
	for range p.number(2) {
		line := p.frame()
		if p.overrun {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

type stackMapPrinter struct {
	tableCursor
	bci int
}

func (p *stackMapPrinter) frame() string {
	form, delta := p.frameStart()
	p.bci += delta + 1
	name, contents := "", ""
	switch {
	case form < oneItemFrame:
		name = "same_frame"
	case form < reservedFrame:
		name, contents = "same_locals_1_stack_item_frame", ","+p.items(1)
	case form < oneItemFrameExtended:
		p.overrun = true // nothing after a reserved type can be read
	case form == oneItemFrameExtended:
		name, contents = "same_locals_1_stack_item_extended", ","+p.items(1)
	case form < sameFrameExtended:
		name, contents = "chop_frame", fmt.Sprint(",", sameFrameExtended-form)
	case form == sameFrameExtended:
		name = "same_frame_extended"
	case form < fullFrame:
		name, contents = "append_frame", ","+p.items(form-sameFrameExtended)
	default:
		locals := p.items(p.number(2))
		stack := p.items(p.number(2))
		name, contents = "full_frame", ",{"+locals+"},{"+stack+"}"
	}
	return fmt.Sprintf("%s(@%d%s)", name, p.bci, contents)
}

var tagNames = [...]string{"Top", "Integer", "Float", "Double", "Long", "Null", "UninitializedThis"}

func (p *stackMapPrinter) items(count int) string {
	var names []string
	for len(names) < count && !p.overrun {
		switch tag := vtype(p.number(1)); {
		case tag < class:
			names = append(names, tagNames[tag])
		case tag == class:
			names = append(names, fmt.Sprintf("Object[#%d]", p.number(2)))
		case tag == uninit:
			names = append(names, fmt.Sprintf("Uninitialized[#%d]", p.number(2)))
		default:
			names = append(names, fmt.Sprint("BAD:", tag))
		}
	}
	return strings.Join(names, ",")
}
