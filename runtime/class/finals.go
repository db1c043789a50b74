package class

import "govm/runtime/classfile"

// StrictFinalsSince is the version from which only a class's initialisers may assign its final fields.
const StrictFinalsSince = 53

// ReassignsStaticFinals reports whether c is old enough to assign its static final fields in any method, and does.
func (c *Class) ReassignsStaticFinals() bool {
	if c.File.Major >= StrictFinalsSince {
		return false
	}
	if c.reassigns.Load() == nil {
		c.reassigns.Store(new(c.findReassignment()))
	}
	return *c.reassigns.Load()
}

func (c *Class) findReassignment() bool {
	for i := range c.File.Methods {
		m := &c.File.Methods[i]
		code, _ := c.File.Code(m)
		for bci, length := 0, 1; m.Name != "<clinit>" && bci < len(code.Bytes) && length > 0; bci += length {
			length = classfile.Length(code.Bytes, bci)
			if length > 0 && classfile.OpAt(code.Bytes, bci) == classfile.Putstatic {
				_, name, descriptor := c.File.Pool.Member(classfile.U2(code.Bytes, bci+1))
				if f := c.FindField(name, descriptor); f != nil && f.Class == c && f.Flags.Has(classfile.Final) {
					return true
				}
			}
		}
	}
	return false
}
