package classfile

import (
	"bytes"
	"slices"
)

// SameCode reports whether method a of file f and method b of file g have the same instructions and handlers, apart
// from where their constants lie in the pools. JVMTI calls such methods equivalent. The code need not be verified.
func SameCode(f *File, a *Member, g *File, b *Member) bool {
	x, xHasCode := f.Code(a)
	y, yHasCode := g.Code(b)
	if xHasCode != yHasCode || len(x.Bytes) != len(y.Bytes) {
		return false
	}
	c := comparison{f: f, g: g}
	for bci := 0; bci < len(x.Bytes); {
		length := Length(x.Bytes, bci)
		if length == 0 || !c.sameInstruction(x.Bytes[bci:][:length], y.Bytes[bci:][:length]) {
			return false
		}
		bci += length
	}
	return slices.EqualFunc(x.Handlers, y.Handlers, func(h, k Handler) bool {
		return h.Start == k.Start && h.End == k.End && h.Target == k.Target && c.sameConstant(h.CatchType, k.CatchType)
	})
}

// comparison compares the entries of two files' pools.
type comparison struct {
	f, g *File
	// met has the pairs of dynamic entries that have been compared, or are being compared: they can form cycles.
	met map[[2]uint16]bool
}

func (c *comparison) sameInstruction(x, y []byte) bool {
	rest := 3
	switch op := Op(x[0]); {
	case op == Ldc:
		rest = 2
	case op == LdcW, op == Ldc2W, op >= Getstatic && op <= New:
	case op == Anewarray, op == Checkcast, op == Instanceof, op == Multianewarray:
	default:
		return bytes.Equal(x, y)
	}
	return x[0] == y[0] && bytes.Equal(x[rest:], y[rest:]) && c.sameConstant(ConstantIndex(x, 0), ConstantIndex(y, 0))
}

func (c *comparison) sameConstant(i, j uint16) bool {
	p, q := &c.f.Pool, &c.g.Pool
	if p.Tag(i) != q.Tag(j) {
		return false
	}
	switch p.Tag(i) {
	case TagUtf8:
		return p.Utf8(i) == q.Utf8(j)
	case TagInteger, TagFloat, TagLong, TagDouble:
		return p.Bits(i) == q.Bits(j)
	case TagClass, TagString, TagMethodType:
		return p.Text(i) == q.Text(j)
	case TagFieldref, TagMethodref, TagInterfaceMethodref, TagNameAndType:
		return c.sameConstant(p.first(i), q.first(j)) && c.sameConstant(p.second(i), q.second(j))
	case TagMethodHandle:
		kind, member := p.MethodHandle(i)
		otherKind, otherMember := q.MethodHandle(j)
		return kind == otherKind && c.sameConstant(member, otherMember)
	case TagDynamic, TagInvokeDynamic:
		return c.sameDynamic(i, j)
	default:
		return i == j
	}
}

func (c *comparison) sameDynamic(i, j uint16) bool {
	if c.met[[2]uint16{i, j}] {
		return true // or else the whole comparison fails where they were first met
	}
	if c.met == nil {
		c.met = make(map[[2]uint16]bool)
	}
	c.met[[2]uint16{i, j}] = true
	p, q := &c.f.Pool, &c.g.Pool
	handle, args := c.f.Bootstrap(int(p.first(i)))
	otherHandle, otherArgs := c.g.Bootstrap(int(q.first(j)))
	return c.sameConstant(p.second(i), q.second(j)) && c.sameConstant(handle, otherHandle) &&
		slices.EqualFunc(args, otherArgs, c.sameConstant)
}
