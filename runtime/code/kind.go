package code

import cf "govm/runtime/classfile"

// Kind is the type of a slot's value.
type Kind byte

// The kinds. Any other value stands for a slot that cannot be used.
const (
	Int       Kind = 'I'
	Long      Kind = 'J'
	Float     Kind = 'F'
	Double    Kind = 'D'
	Reference Kind = 'A'
)

// KindOf returns the kind of a value of the described type, and 0 for void.
func KindOf(descriptor string) Kind {
	switch kind := Kind(descriptor[0]); kind {
	case Long, Float, Double:
		return kind
	case 'L', '[':
		return Reference
	case 'V':
		return 0
	default:
		return Int
	}
}

// Result returns the kind of what the bytecode behind the index-th instruction pushes, or 0.
func (b *Body) Result(index int) Kind {
	_, bci := b.split(b.sites[index].at)
	return b.pushed(bci)
}

func (b *Body) pushed(bci int) Kind {
	pool, bytes := &b.file.Pool, b.Bytecode.Bytes
	switch op := cf.OpAt(bytes, bci); op {
	case cf.Jsr, cf.JsrW, cf.Multianewarray: // a jsr pushes null
		return Reference
	case cf.Ldc, cf.LdcW, cf.Ldc2W:
		switch tag := pool.Tag(cf.ConstantIndex(bytes, bci)); {
		case tag == cf.TagDynamic:
			return KindOf(descriptorAt(pool, bytes, bci))
		case tag > cf.TagDouble:
			return Reference
		default:
			return [...]Kind{Int, Float, Long, Double}[tag-cf.TagInteger]
		}
	case cf.Getfield, cf.Getstatic:
		return KindOf(descriptorAt(pool, bytes, bci))
	case cf.Invokevirtual, cf.Invokespecial, cf.Invokestatic, cf.Invokeinterface, cf.Invokedynamic:
		return KindOf(cf.Result(descriptorAt(pool, bytes, bci)))
	default:
		if _, pushes := op.Stack(); pushes != "" {
			return Kind(pushes[0])
		}
		return 0
	}
}

// IsWide reports whether a value of the kind takes two words in the class file's numbering.
func (k Kind) IsWide() bool { return k == Long || k == Double }
