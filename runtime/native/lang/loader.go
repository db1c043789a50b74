package lang

import (
	"bytes"
	"slices"
	"strings"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/loader"
)

// The flags of defineClass0.
const (
	nestmate = 1 << iota
	hidden
	strong
	privileged
)

var bufferAddress = env.Field[int64]{Class: "java/nio/Buffer", Name: "address"}

func classLoader(m env.Methods) {
	const tail = "Ljava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;"
	m.Empty("registerNatives()V")
	m.Add("defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[BII"+tail, defineFromArray)
	m.Add("defineClass2(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;II"+tail, defineFromBuffer)
	m.Add("defineClass0(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BII"+
		"Ljava/security/ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;", defineWithLookup)
	m.Add("findBootstrapClass(Ljava/lang/String;)Ljava/lang/Class;", func(t *env.Thread, a env.Args) env.Value {
		return env.Mirror{Class: loader.LoadClass(t, t.VM.Boot, internalName(t, a.Ref(0)))}.Value()
	})
	m.Add("findLoadedClass0(Ljava/lang/String;)Ljava/lang/Class;", func(t *env.Thread, a env.Args) env.Value {
		return env.Mirror{Class: loader.LoaderFor(t, a.Ref(0)).Find(internalName(t, a.Ref(1)))}.Value()
	})
	m.Add("retrieveDirectives()Ljava/lang/AssertionStatusDirectives;", retrieveDirectives)
}

func defineFromArray(t *env.Thread, a env.Args) env.Value {
	data := ClassBytes(t, a.Ref(2), a.Int(3), a.Int(4))
	return DefineClass(t, a.Ref(0), a.Ref(1), data, a.Handle(5), t.String(a.Ref(6)))
}

func defineFromBuffer(t *env.Thread, a env.Args) env.Value {
	data := unsafe.Slice((*byte)(unsafe.Add(nil, *bufferAddress.At(a.Ref(2))+int64(a.Int(3)))), a.Int(4))
	if !t.VM.InImage(data) {
		data = bytes.Clone(data)
	}
	return DefineClass(t, a.Ref(0), a.Ref(1), data, a.Handle(5), t.String(a.Ref(6)))
}

// ClassBytes copies a range of a byte[], after checking it.
func ClassBytes(t *env.Thread, array heap.Ref, offset, length int32) []byte {
	data := heap.Elements[byte](t.NonNull(array))
	if offset < 0 || length < 0 || int(offset)+int(length) > len(data) {
		t.Throwf("java/lang/ArrayIndexOutOfBoundsException", "Array region %d..%d out of bounds for length %d",
			offset, int(offset)+int(length), len(data))
	}
	return bytes.Clone(data[offset:][:length])
}

// DefineClass defines an ordinary class, and returns its mirror.
func DefineClass(t *env.Thread, owner, name heap.Ref, data []byte, domain env.Handle, source string) env.Value {
	if source == "" {
		source = "__JVM_DefineClass__"
	}
	c := loader.Define(t, loader.Definition{
		Loader: loader.LoaderFor(t, owner), Name: internalName(t, name), Bytes: data, Domain: domain, Source: source,
	})
	return env.Mirror{Class: c}.Value()
}

func defineWithLookup(t *env.Thread, a env.Args) env.Value {
	lookup, flags := a.Class(1), a.Int(8)
	d := loader.Definition{
		Loader: lookup.Loader, Name: internalName(t, a.Ref(2)), Bytes: ClassBytes(t, a.Ref(3), a.Int(4), a.Int(5)),
		Source: lookup.String(),
		Domain: a.Handle(6), Data: a.Handle(9),
		Hidden: flags&hidden != 0, Strong: flags&strong != 0, Privileged: flags&privileged != 0,
	}
	if flags&nestmate != 0 {
		d.NestHost = loader.NestHost(t, lookup)
	}
	c := loader.Define(t, d)
	if a.Bool(7) {
		t.Initialize(c)
	} else {
		loader.Link(t, c)
	}
	return env.Mirror{Class: c}.Value()
}

func retrieveDirectives(t *env.Thread, _ env.Args) env.Value {
	c, assertions := t.Class("java/lang/AssertionStatusDirectives"), &t.VM.Assertions
	directives := t.Allocate(c)
	set := func(name string, value env.Arg) { t.SetField(c.FieldNamed(name), directives.Ref(), value.Value()) }
	list := func(namesField, enabledField string, from []env.Directive) {
		enabled := t.NewPrimitiveArray('Z', len(from))
		set(enabledField, enabled)
		set(namesField, t.NewObjects("java/lang/String", len(from), func(i int) env.Arg {
			heap.Elements[bool](enabled.Ref())[i] = from[i].Enabled
			return t.NewString(from[i].Name)
		}))
	}
	list("classes", "classEnabled", assertions.Classes)
	list("packages", "packageEnabled", assertions.Packages)
	set("deflt", env.Bool(assertions.User))
	return directives.Value()
}

func bootLoader(m env.Methods) {
	m.Add("setBootLoaderUnnamedModule0(Ljava/lang/Module;)V", func(t *env.Thread, a env.Args) env.Value {
		loader.DefineModule(t, t.VM.Boot.Unnamed, a.Handle(0))
		return env.Void
	})
	m.Add("getSystemPackageNames()[Ljava/lang/String;", func(t *env.Thread, _ env.Args) env.Value {
		used := slices.DeleteFunc(t.VM.Boot.Packages(), func(p *class.Package) bool {
			return p.Source.Load() == nil || p.Name == ""
		})
		name := func(i int) env.Arg { return t.NewSymbol(used[i].Name) }
		return t.NewObjects("java/lang/String", len(used), name).Value()
	})
	m.Add("getSystemPackageLocation(Ljava/lang/String;)Ljava/lang/String;", func(t *env.Thread, a env.Args) env.Value {
		p := t.VM.Boot.FindPackage(t.Symbol(a.Ref(0)))
		if p == nil || p.Source.Load() == nil {
			return env.Null
		}
		if location := p.Module.Load().Location; location != "" {
			return t.NewString(location).Value()
		}
		return t.NewString(strings.TrimPrefix(*p.Source.Load(), "file:")).Value()
	})
}
