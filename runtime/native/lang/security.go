package lang

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/intrinsic"
	"govm/runtime/loader"
)

const contextClass = "java/security/AccessControlContext"

var (
	contextDomains    = env.RefField{Class: contextClass, Name: "context"}
	contextPrivileged = env.RefField{Class: contextClass, Name: "privilegedContext"}
	contextIsLimit    = env.Field[bool]{Class: contextClass, Name: "isPrivileged"}
	contextAuthorized = env.Field[bool]{Class: contextClass, Name: "isAuthorized"}
	inheritedContext  = env.RefField{Class: "java/lang/Thread", Name: "inheritedAccessControlContext"}
)

func securityManager(m env.Methods) {
	m.Add("getClassContext()[Ljava/lang/Class;", func(t *env.Thread, _ env.Args) env.Value {
		callers := slices.DeleteFunc(slices.Collect(t.Callers()), func(m *class.Method) bool {
			return m.Flags.Has(classfile.Native)
		})
		mirror := func(i int) env.Arg { return env.Mirror{Class: callers[i].Class} }
		return t.NewObjects("java/lang/Class", len(callers), mirror).Value()
	})
}

func accessController(m env.Methods) {
	m.Empty("ensureMaterializedForStackWalk(Ljava/lang/Object;)V")
	m.Add("getProtectionDomain(Ljava/lang/Class;)Ljava/security/ProtectionDomain;", protectionDomain)
	m.Add("getInheritedAccessControlContext()Ljava/security/AccessControlContext;", currentInheritedContext)
	m.Add("getStackAccessControlContext()Ljava/security/AccessControlContext;", stackContext)
}

func protectionDomain(t *env.Thread, a env.Args) env.Value {
	return env.Ref(loader.MirrorDomain.Get(t, a.Ref(0)))
}

func currentInheritedContext(t *env.Thread, _ env.Args) env.Value {
	return env.Ref(inheritedContext.Get(t, t.Current))
}

// stackContext collects the protection domains on the stack, down to the nearest privileged call.
func stackContext(t *env.Thread, _ env.Args) env.Value {
	const contextArg, callerArg = 1, 2
	var domains []env.Handle
	var limit env.Handle
	privileged := false
	for f := range t.Frames() {
		m := f.Method()
		mirror := m.Class.Mirror()
		privileged = intrinsic.Of(m).ID == intrinsic.ExecutePrivileged
		if privileged {
			limit, mirror = t.Handle(env.ArgsOf(f.FP).Ref(contextArg)), env.ArgsOf(f.FP).Ref(callerArg)
		}
		domain := loader.MirrorDomain.Get(t, mirror)
		if domain != 0 && !slices.ContainsFunc(domains, func(h env.Handle) bool { return h.Ref() == domain }) {
			domains = append(domains, t.Handle(domain))
		}
		if privileged {
			break
		}
	}
	if len(domains) == 0 && privileged && limit.IsNull() {
		return env.Null
	}
	context := t.Allocate(t.Class(contextClass))
	if len(domains) > 0 {
		contextDomains.Assign(t, context, t.NewArrayOf("java/security/ProtectionDomain", domains...))
	}
	contextPrivileged.Assign(t, context, limit)
	*contextIsLimit.At(context.Ref()), *contextAuthorized.At(context.Ref()) = privileged, true
	return context.Value()
}
