package jni

// This file finds the functions of natives: by their names, or as C registers them.

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/exec"
	"govm/runtime/loader"
)

const unsatisfiedLink = "java/lang/UnsatisfiedLinkError"

var agents struct {
	sync.Mutex
	libraries []cc.Library
}

// AddAgent has natives looked for in an agent's library, after those of their class loader.
func AddAgent(library cc.Library) {
	agents.Lock()
	defer agents.Unlock()
	agents.libraries = append(agents.libraries, library)
}

// link finds a native's function by its name, or throws UnsatisfiedLinkError.
func link(t *env.Thread, m *class.Method) uintptr {
	if t.VM.ModulesUp.Load() {
		names := symbolsOf(m.Class.Name, m.Name, m.Descriptor)
		if wrapper := loader.NativeWrapper(m); wrapper != nil {
			names = append(names, symbolsOf(wrapper.Class.Name, wrapper.Name, m.Descriptor)...)
		}
		for _, name := range names {
			if address := findSymbol(t, m, name); address != 0 {
				return address
			}
		}
	}
	t.Throw(unsatisfiedLink, "'"+m.String()+"'")
	return 0
}

func findSymbol(t *env.Thread, m *class.Method, name string) uintptr {
	descriptor := "(Ljava/lang/ClassLoader;Ljava/lang/String;)J"
	args := []env.Arg{t.Handle(m.Class.Loader.Object), t.NewString(name)}
	if t.Class(loader.LoaderClass).Method("findNative", descriptor) == nil { // since 24 it checks for native access
		descriptor = "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J"
		args = []env.Arg{args[0], env.Mirror{Class: m.Class}, args[1], t.NewSymbol(m.Name)}
	}
	address := uintptr(t.CallStatic(loader.LoaderClass, "findNative", descriptor, args...))
	agents.Lock()
	libraries := agents.libraries
	agents.Unlock()
	for i := 0; address == 0 && i < len(libraries); i++ {
		address = lookUp(t, libraries[i], name)
	}
	return address
}

// symbolsOf returns the names that a native's function may have: the short one, then that with the parameters.
func symbolsOf(className, name, descriptor string) []string {
	owner, ownerIsValid := mangle(className)
	member, memberIsValid := mangle(name)
	if !ownerIsValid || !memberIsValid {
		return nil
	}
	short := "Java_" + owner + "_" + member
	parameters, ok := mangle(descriptor[1 : len(descriptor)-len(classfile.Result(descriptor))-1])
	if !ok {
		return []string{short}
	}
	return []string{short, short + "__" + parameters}
}

// mangle escapes a name. It fails if a part begins with a digit that would read as an escape.
func mangle(name string) (symbol string, ok bool) {
	var out strings.Builder
	previous := uint16('/')
	for _, c := range classfile.DecodeUTF16(name) {
		switch {
		case previous == '/' && c >= '0' && c <= '3':
			return "", false
		case c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z':
			out.WriteByte(byte(c))
		case c == '/':
			out.WriteByte('_')
		case c == '_':
			out.WriteString("_1")
		case c == ';':
			out.WriteString("_2")
		case c == '[':
			out.WriteString("_3")
		default:
			fmt.Fprintf(&out, "_0%04x", c)
		}
		previous = c
	}
	return out.String(), true
}

// nativeMethod is JNINativeMethod.
type nativeMethod struct{ name, descriptor, function uintptr }

func registerNatives(e *Env, a arguments) uint64 {
	c := e.Class(a.object(1))
	for _, given := range view[nativeMethod](a.Pointer(2), max(0, a.int(3))) {
		name, descriptor := cc.GoString(given.name), cc.GoString(given.descriptor)
		m := c.FindMethod(name, descriptor)
		if m == nil {
			e.Thread.Throw(noSuchMethod, describeMissing(c, name, descriptor))
		}
		native := loader.WrappedNative(m)
		if native == nil {
			e.Thread.Throwf(noSuchMethod, "Method '%s' is not declared as native", m)
		}
		methodIDs.get(uintptr(IDOfMethod(native))).bind(e.Thread, given.function)
		exec.PreferC(e.Thread, native, given.function != 0)
	}
	return ok
}

func describeMissing(c *class.Class, name, descriptor string) string {
	const typePattern = `\[*([ZBCSIJFD]|L[^;()]+;)`
	isDescriptor := regexp.MustCompile(`^\((` + typePattern + `)*\)(V|` + typePattern + `)$`).MatchString(descriptor)
	for i := range c.Methods {
		if c.Methods[i].Name == name && isDescriptor {
			return "Method '" + class.MethodName(c.Name, name, descriptor) + "' name or signature does not match"
		}
	}
	return "Method " + c.String() + "." + classfile.Text(name+descriptor) + " not found"
}

func unregisterNatives(e *Env, a arguments) uint64 {
	for _, entry := range methodIDs.of(e.Class(a.object(1))) {
		exec.PreferC(e.Thread, entry.target.Load(), false)
		entry.bind(e.Thread, 0)
	}
	return ok
}
