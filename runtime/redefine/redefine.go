package redefine

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/loader"
)

// Definition is a new class file for a loaded class. Bytes become the class's own.
type Definition struct {
	Class *class.Class
	Bytes []byte
}

// IsModifiable is JVMTI's IsModifiableClass.
func IsModifiable(c *class.Class) bool {
	return c.File != nil && !c.Hidden && (c.Name != "jdk/internal/vm/Continuation" || !c.Loader.IsBoot())
}

// Classes is JVMTI's RedefineClasses: it changes all of the classes, or none and returns an *Error. The bytes pass
// through every loader.Transformer first. It may call Java, and throws nothing. The caller keeps the classes loaded.
func Classes(t *env.Thread, definitions []Definition) error {
	return redefine(t, definitions, false)
}

// Retransform is JVMTI's RetransformClasses, with the rules of Classes.
func Retransform(t *env.Thread, classes []*class.Class) error {
	definitions := make([]Definition, len(classes))
	for i, c := range classes {
		definitions[i].Class = c
	}
	return redefine(t, definitions, true)
}

// OriginalBytes returns the class file from which a retransformation of c starts. It must not be changed.
func OriginalBytes(c *class.Class) []byte {
	if original := c.Pool().Original; original != nil {
		return original
	}
	return c.File.Pool.File()
}

func redefine(t *env.Thread, definitions []Definition, isRetransformation bool) error {
	for _, d := range definitions {
		switch {
		case !IsModifiable(d.Class):
			return refuse(d.Class, UnmodifiableClass, "it has no class file, or is hidden")
		case isRetransformation && loader.IsErroneous(d.Class):
			return refuse(d.Class, InvalidClass, "its initialiser has failed")
		}
	}
	if len(definitions) == 0 {
		return nil
	}
	defer t.Release(t.Scope())
	defer release(claim(t, definitions))

	var pools []*class.Pool
	defer func() { freePools(t, pools) }()
	for _, d := range definitions {
		if isRetransformation {
			d.Bytes = OriginalBytes(d.Class)
		}
		pool, err := prepare(t, d, isRetransformation)
		if err != nil {
			return err
		}
		// Of two definitions of one class, the later one stands.
		if i := slices.IndexFunc(pools, func(p *class.Pool) bool { return p.Class == d.Class }); i >= 0 {
			loader.FreePool(t, pools[i])
			pools = slices.Delete(pools, i, i+1)
		}
		pools = append(pools, pool)
	}
	if err := switchClasses(t, pools); err != nil {
		return err
	}
	pools = nil
	return nil
}

func freePools(t *env.Thread, pools []*class.Pool) {
	for _, p := range pools {
		loader.FreePool(t, p)
	}
}

// prepare makes a class's next version, if HotSpot would accept it.
func prepare(t *env.Thread, d Definition, isRetransformation bool) (pool *class.Pool, err error) {
	defer t.Release(t.Scope())
	c := d.Class
	loader.ReadUnnamedModules(t, c.Module())
	transformed := loader.Transform(t, loader.ClassFile{
		Loader: c.Loader, Name: c.Name, Redefined: c, Bytes: d.Bytes,
		Domain: t.Handle(loader.MirrorDomain.Get(t, c.Mirror())),
	}, isRetransformation)

	var file *classfile.File
	if thrown := t.Try(func() { file = loader.ParseVersion(t, c, transformed.Bytes) }); !thrown.IsNull() {
		return nil, refuseFor(t, c, thrown, parseCode(t, thrown))
	}
	if thrown := t.Try(func() { loader.Link(t, c) }); !thrown.IsNull() {
		if t.IsInstance(thrown, env.NoClassDefFound) {
			return nil, refuseFor(t, c, thrown, InvalidClass)
		}
		return nil, refuseFor(t, c, thrown, Internal)
	}
	if err := checkShape(c, file); err != nil {
		return nil, err
	}
	if thrown := t.Try(func() { loader.VerifyVersion(t, c, file) }); !thrown.IsNull() {
		return nil, refuseFor(t, c, thrown, FailsVerification)
	}
	if thrown := t.Try(func() { pool = loader.NewPool(t, c, file, transformed.Original) }); !thrown.IsNull() {
		return nil, refuseFor(t, c, thrown, OutOfMemory)
	}
	return pool, nil
}
