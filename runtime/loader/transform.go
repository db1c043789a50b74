package loader

import (
	"slices"
	"sync"
	"sync/atomic"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

// ClassFile is a class file on its way into the VM, as JVMTI's ClassFileLoadHook describes it.
type ClassFile struct {
	Loader *class.Loader
	// Name is the internal name, or empty if whoever defines the class gave none.
	Name string
	// Domain is the protection domain, or null.
	Domain env.Handle
	// Redefined is the class that is being redefined or retransformed, and nil for a new one.
	Redefined *class.Class
	// Bytes must not be changed.
	Bytes []byte
}

// Transformer is one agent's hook for class files. It sees those of all classes but the hidden ones.
type Transformer struct {
	// Retransformable transformers come after the others, and are the only ones that a retransformation asks.
	Retransformable bool
	// Order ranks the transformers of one kind, lowest first. JVMTI asks environments in the order of their creation.
	Order int
	// Transform returns new bytes, which become the VM's, or nil to leave the file as it is. It may call Java, and must
	// not throw.
	Transform func(t *env.Thread, file ClassFile) []byte
}

// transformers is the chain. The list is never changed, only replaced, and is nil while it is empty.
var transformers struct {
	list atomic.Pointer[[]*Transformer]
	mu   sync.Mutex
}

// AddTransformer has the transformer asked about each later class file, until remove is called.
func AddTransformer(transformer Transformer) (remove func()) {
	own := &transformer
	editTransformers(func(list []*Transformer) []*Transformer {
		list = append(list, own)
		slices.SortStableFunc(list, func(a, b *Transformer) int { return a.Order - b.Order })
		return list
	})
	return func() {
		editTransformers(func(list []*Transformer) []*Transformer {
			return slices.DeleteFunc(list, func(other *Transformer) bool { return other == own })
		})
	}
}

func editTransformers(edit func([]*Transformer) []*Transformer) {
	transformers.mu.Lock()
	defer transformers.mu.Unlock()
	var list []*Transformer
	if current := transformers.list.Load(); current != nil {
		list = slices.Clone(*current)
	}
	list = edit(list)
	if len(list) == 0 {
		transformers.list.Store(nil)
	} else {
		transformers.list.Store(&list)
	}
}

// Transformed is what the agents have made of a class file.
type Transformed struct {
	Bytes []byte
	// Original is what the retransformable transformers were given, or nil if none of them changed it.
	Original []byte
	Changed  bool
}

// Transform passes a file through the transformers. A retransformation asks only the retransformable ones.
func Transform(t *env.Thread, file ClassFile, isRetransformation bool) Transformed {
	var result Transformed
	if !isRetransformation {
		result.Changed = file.passThrough(t, false)
	}
	before := file.Bytes
	if file.passThrough(t, true) {
		result.Original, result.Changed = before, true
	}
	result.Bytes = file.Bytes
	return result
}

// passThrough asks the transformers of one kind.
func (file *ClassFile) passThrough(t *env.Thread, retransformable bool) (changed bool) {
	list := transformers.list.Load()
	if list == nil {
		return false
	}
	for _, transformer := range *list {
		if transformer.Retransformable != retransformable {
			continue
		}
		if bytes := transformer.Transform(t, *file); bytes != nil {
			file.Bytes, changed = bytes, true
		}
	}
	return changed
}

// transformDefinition lets the agents replace the bytes of a new class, and returns those to keep as its original.
func transformDefinition(t *env.Thread, d *Definition) (original []byte) {
	result := Transform(t, ClassFile{Loader: d.Loader, Name: d.Name, Domain: d.Domain, Bytes: d.Bytes}, false)
	if result.Changed {
		d.untransformed, d.transformed = d.Bytes, true
		d.Bytes = result.Bytes
	}
	return result.Original
}

// noteRewritten marks the methods of a new class of the library whose code agents have changed, so that no intrinsic
// takes its place.
func noteRewritten(c *class.Class, untransformed []byte) {
	file, err := classfile.Parse(untransformed, classfile.Options{})
	if err != nil {
		return
	}
	for i := range file.Methods {
		before := &file.Methods[i]
		if m := c.Method(before.Name, before.Descriptor); m != nil {
			m.Rewritten = !classfile.SameCode(file, before, c.File, m.Member)
		}
	}
}

// ReadUnnamedModules lets a module read the unnamed modules of the boot and application loaders, where agents have
// the classes that their changes call. It throws nothing.
func ReadUnnamedModules(t *env.Thread, m *class.Module) {
	// The mark comes first, since the call may load, transform and run more classes of the module.
	if m.Name == "" || !t.VM.ModulesUp.Load() || m.Transformed.Swap(true) {
		return
	}
	defer t.Release(t.Scope())
	module := t.Handle(m.Object)
	t.Try(func() {
		t.CallStatic("jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V", module)
	})
}

// AppendBootClassPath adds a jar or a folder to the end of the boot loader's search path.
func AppendBootClassPath(entry string) { bootAppend.Append(entry) }
