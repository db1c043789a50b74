package front

import (
	"slices"
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/jit/saved"
	"govm/runtime/jit/ssa"
)

// A portable compilation notes all that it learns from the running VM, for package saved. It folds no number that may
// be the program's own, such as a key in a static field: that would reach the disk, and differ in the next run.

func addOnce[T comparable](list *[]T, item T) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

func (b *builder) noteBody() {
	if b.IsPortable && b.evidence == nil {
		b.evidence = &saved.Body{Method: b.method, Instrs: b.Instrs, Entered: b.entered}
		b.Evidence.Bodies = append(b.Evidence.Bodies, b.evidence)
	}
}

// noteInstr is for the instruction in hand.
func (b *builder) noteInstr() {
	if !b.IsPortable {
		return
	}
	addOnce(&b.evidence.Used, b.index)
	if b.Instrs[b.index].Op == code.Const && b.loadedTag() == classfile.TagDynamic {
		b.Evidence.IsUnfit = true
	}
}

// loadedTag returns the tag of the constant that the instruction in hand loads, or 0 if it is no ldc.
func (b *builder) loadedTag() classfile.Tag {
	bytes, bci := b.bytecode(b.index)
	if op := classfile.Op(bytes[bci]); op != classfile.Ldc && op != classfile.LdcW && op != classfile.Ldc2W {
		return 0
	}
	return b.File().Pool.Tag(classfile.ConstantIndex(bytes, bci))
}

// resolved returns an entry of the current method's pool, or nil if it is not resolved.
func (b *builder) resolved(index uint16) *class.Entry {
	entry := b.pool.Resolved(index).Load()
	if b.IsPortable && entry != nil && entry.Class != nil {
		name := saved.Name{User: b.method.Class, Found: entry.Class}
		addOnce(&b.Evidence.Entries, saved.Entry{Name: name, Index: index})
	}
	return entry
}

// loaded returns the class that a loader gives for a name, or nil.
func (b *builder) loaded(user *class.Class, name string) *class.Class {
	found := user.Loader.Find(name)
	if b.IsPortable && found != nil && !user.Loader.IsBoot() && !strings.HasPrefix(name, "java/") {
		addOnce(&b.Evidence.Names, saved.Name{User: user, Found: found})
	}
	return found
}

func (b *builder) rootIndex(v *ssa.Value) int { return slices.Index(b.roots, v.Base()) }

// noteRoot is for the root that was added last.
func (b *builder) noteRoot(v *ssa.Value) {
	if !b.IsPortable {
		return
	}
	root := saved.Root{Slot: v.Root, Class: v.Class}
	if v.Class.Record.Kind == heap.Mirror {
		root.Mirrored = b.mention(class.ForMirror(*v.Root))
	}
	b.Evidence.Roots = append(b.Evidence.Roots, root)
	b.isPublic = append(b.isPublic, root.Mirrored != nil && root.Mirrored.Loader.IsBoot())
}

// noteRead takes the root that was looked at, and the constant that this gave. Either may be nil.
func (b *builder) noteRead(read saved.Read, from, result *ssa.Value) {
	if !b.IsPortable {
		return
	}
	read.From, read.To = saved.NoRoot, saved.NoRoot
	if from != nil {
		read.From = b.rootIndex(from)
	}
	if result != nil {
		read.To = b.rootIndex(result)
	}
	addOnce(&b.Evidence.Reads, read)
}

// mayFold reports whether a number in a constant object may go into the code. The field is nil for an array.
func (b *builder) mayFold(object *ssa.Value, field *class.Field) bool {
	switch {
	case !b.IsPortable:
		return true
	case field == nil:
	case field.Name == "$assertionsDisabled":
		return true
	case !isOfLibrary(field.Class): // however its object was reached: a VarHandle has the mirror, for one
		return false
	case field.Class.Name == "java/util/ImmutableCollections", isBound(field): // the one has its random salt
		return false
	case describesCode(field):
		return true
	}
	return b.isPublic[b.rootIndex(object)]
}

// isOfLibrary leaves out the classes that a program or an agent adds to the boot class path.
func isOfLibrary(c *class.Class) bool { return c.Loader.IsBoot() && c.Module().Name != "" }

// isBound reports whether a field has an argument that was bound to a method handle.
func isBound(field *class.Field) bool {
	return strings.HasPrefix(field.Class.Name, "java/lang/invoke/BoundMethodHandle")
}

// describesCode reports whether a field of the library is one in which that keeps offsets, shapes and operations.
func describesCode(field *class.Field) bool {
	name := field.Class.Name
	return strings.HasPrefix(name, "java/lang/invoke/") || strings.HasPrefix(name, "jdk/incubator/vector/") ||
		strings.Contains(name, "FieldUpdater")
}

// passOnPublicity is for an object that was read from another. A string is public only as a literal.
func (b *builder) passOnPublicity(from, to *ssa.Value, field *class.Field) {
	if b.IsPortable && to.Op == ssa.Root && to.Class.Name != "java/lang/String" && b.mayFold(from, field) {
		b.isPublic[b.rootIndex(to)] = true
	}
}
