package lang

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/vm"
)

const contextClass = "java/security/AccessControlContext"

var (
	contextDomains    = vm.RefField{Class: contextClass, Name: "context"}
	contextPrivileged = vm.RefField{Class: contextClass, Name: "privilegedContext"}
	contextIsLimit    = vm.Field[bool]{Class: contextClass, Name: "isPrivileged"}
	contextAuthorized = vm.Field[bool]{Class: contextClass, Name: "isAuthorized"}
	inheritedContext  = vm.RefField{Class: "java/lang/Thread", Name: "inheritedAccessControlContext"}
)

func securityManager(m vm.Methods) {
	m.Add("getClassContext()[Ljava/lang/Class;", func(t *vm.Thread, _ vm.Args) vm.Value {
		callers := slices.DeleteFunc(slices.Collect(t.Callers()), func(m *class.Method) bool { return m.Flags.Has(classfile.Native) })
		return t.NewObjects("java/lang/Class", len(callers), func(i int) vm.Arg { return vm.Mirror{Class: callers[i].Class} }).Value()
	})
}

func accessController(m vm.Methods) {
	m.Empty("ensureMaterializedForStackWalk(Ljava/lang/Object;)V")
	m.Add("getProtectionDomain(Ljava/lang/Class;)Ljava/security/ProtectionDomain;", func(t *vm.Thread, a vm.Args) vm.Value {
		return vm.Ref(vm.MirrorDomain.Get(t, a.Ref(0)))
	})
	m.Add("getInheritedAccessControlContext()Ljava/security/AccessControlContext;", func(t *vm.Thread, _ vm.Args) vm.Value {
		return vm.Ref(inheritedContext.Get(t, t.Current))
	})
	m.Add("getStackAccessControlContext()Ljava/security/AccessControlContext;", stackContext)
}

// stackContext collects the protection domains on the stack, down to the nearest privileged call.
func stackContext(t *vm.Thread, _ vm.Args) vm.Value {
	const contextArg, callerArg = 1, 2
	var domains []vm.Handle
	var limit vm.Handle
	privileged := false
	for f := range t.Frames() {
		m := f.Method()
		mirror := m.Class.Mirror()
		if privileged = m.Name == "executePrivileged" && m.Class.Name == "java/security/AccessController"; privileged {
			limit, mirror = t.Handle(f.Args().Ref(contextArg)), f.Args().Ref(callerArg)
		}
		if domain := vm.MirrorDomain.Get(t, mirror); domain != 0 && !slices.ContainsFunc(domains, func(h vm.Handle) bool { return h.Ref() == domain }) {
			domains = append(domains, t.Handle(domain))
		}
		if privileged {
			break
		}
	}
	if len(domains) == 0 && privileged && limit.IsNull() {
		return vm.Null
	}
	context := t.Allocate(t.Class(contextClass))
	if len(domains) > 0 {
		contextDomains.Assign(t, context, t.NewArrayOf("java/security/ProtectionDomain", domains...))
	}
	contextPrivileged.Assign(t, context, limit)
	*contextIsLimit.At(context.Ref()), *contextAuthorized.At(context.Ref()) = privileged, true
	return context.Value()
}
