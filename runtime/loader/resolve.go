package loader

import (
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

const linkageError = "java/lang/LinkageError"

// resolved returns a constant-pool entry, resolving it on first use. Of several racers the first to finish wins.
func resolved(t *env.Thread, p *class.Pool, index uint16, resolve func() *class.Entry) *class.Entry {
	slot := p.Resolved(index)
	if slot.Load() == nil {
		slot.CompareAndSwap(nil, resolve())
	}
	return slot.Load()
}

// publisher stores an entry unless another thread has, and returns the one that stands.
type publisher func(*class.Entry) *class.Entry

// remembering turns a LinkageError from resolve into the entry that is published, since every later attempt must
// fail in the same way (JVMS 5.4.3).
func remembering(t *env.Thread, p *class.Pool, publish publisher, resolve func() *class.Entry) *class.Entry {
	var entry *class.Entry
	exception := t.Try(func() { entry = resolve() })
	if !exception.IsNull() {
		if !t.IsInstance(exception, linkageError) {
			t.Rethrow(exception)
		}
		entry = &class.Entry{Failure: failureOf(t, p, exception)}
	}
	if winner := publish(entry); winner != entry || exception.IsNull() {
		return succeeded(t, p, winner)
	}
	t.Rethrow(exception)
	return nil
}

func succeeded(t *env.Thread, p *class.Pool, entry *class.Entry) *class.Entry {
	if entry.Failure != nil {
		throwFailure(t, p, entry.Failure)
	}
	return entry
}

// resolvedOnce is resolved for the entries whose failures are remembered.
func resolvedOnce(t *env.Thread, p *class.Pool, index uint16, resolve func() *class.Entry) *class.Entry {
	slot := p.Resolved(index)
	if entry := slot.Load(); entry != nil {
		return succeeded(t, p, entry)
	}
	return remembering(t, p, func(entry *class.Entry) *class.Entry {
		if entry.Failure != nil && entry.Failure.Message == nil {
			entry.Failure.Message = new(p.ConstantName(index))
		}
		slot.CompareAndSwap(nil, entry)
		return slot.Load()
	}, resolve)
}

// ResolveClass resolves a class entry.
func ResolveClass(t *env.Thread, p *class.Pool, index uint16) *class.Class {
	return resolvedOnce(t, p, index, func() *class.Entry {
		if index == p.File.ThisIndex {
			return &class.Entry{Class: p.Class}
		}
		target := RequireClass(t, p.Class.Loader, p.File.Pool.Text(index))
		checkPackageAccess(t, p.Class, target)
		t.Check(p.Class.CheckAccess(target))
		return &class.Entry{Class: target}
	}).Class
}

// Reference resolves the class of a member entry.
func Reference(t *env.Thread, p *class.Pool, index uint16) class.Reference {
	owner, name, descriptor := p.File.Pool.Member(index)
	return class.Reference{Caller: p.Class, Named: ResolveClass(t, p, owner), Name: name, Descriptor: descriptor}
}

// ResolveField resolves a field entry.
func ResolveField(t *env.Thread, p *class.Pool, index uint16) *class.Field {
	return resolved(t, p, index, func() *class.Entry {
		r := Reference(t, p, index)
		f, err := r.Field()
		t.Check(err)
		t.Check(r.CheckFieldAccess(f, nests{t}))
		t.Check(r.ConstrainField(f))
		return &class.Entry{Field: f}
	}).Field
}

// ResolveMethod resolves a method entry for an instruction, to the class that it names and the
// method. For a method that the library links, it gives no class, but the invoker and its appendix.
func ResolveMethod(t *env.Thread, p *class.Pool, index uint16, op classfile.Op) *class.Entry {
	return resolved(t, p, index, func() *class.Entry {
		r := Reference(t, p, index)
		t.Check(r.CheckOwner(op, p.File.Pool.Tag(index) == classfile.TagInterfaceMethodref))
		if r.Named.IsLinkedByLibrary(r.Name) {
			return linkPolymorphic(t, p, r.Named, r.Name, r.Descriptor)
		}
		m := lookUpMethod(t, r)
		t.Check(r.ConstrainMethod(m))
		return &class.Entry{Class: r.Named, Method: m}
	})
}

// lookUpMethod finds a method and checks that the caller, if there is one, may use it.
func lookUpMethod(t *env.Thread, r class.Reference) *class.Method {
	m := FindMethod(t, r.Named, r.Name, r.Descriptor)
	if m == nil {
		t.Check(r.MissingMethod())
	}
	t.Check(r.CheckMethodAccess(m, nests{t}))
	return m
}

// FindMethod looks a method up, the intrinsics behind method handles included.
func FindMethod(t *env.Thread, named *class.Class, name, descriptor string) (found *class.Method) {
	if m := named.Polymorphic(name); m != nil && !m.Flags.Has(classfile.Public) {
		WithMetaspace(t, func() (err error) {
			found, err = m.Specialize(descriptor, t.VM.FirstEntries)
			return err
		})
		return found
	}
	return named.FindMethod(name, descriptor)
}
