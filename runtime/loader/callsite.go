package loader

import (
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

// linkInvoker makes an upcall that returns an invoker and leaves its appendix in a last, array argument.
func linkInvoker(t *env.Thread, p *class.Pool, name, parameters string, args ...env.Arg) *class.Entry {
	appendix := t.NewArray(t.ArrayOf(t.VM.Known.Object), 1)
	invoker := callLinker(t, name, "("+parameters+"["+anyObject+")"+memberName, append(args, appendix)...)
	AddConstant(t, p, invoker) // which keeps its class loaded
	entry := entryFor(t, p, t.Handle(t.Element(appendix.Ref(), 0)))
	entry.Method = MemberTarget(t, invoker.Ref())
	return entry
}

func linkPolymorphic(t *env.Thread, p *class.Pool, named *class.Class, name, descriptor string) *class.Entry {
	caller, owner := env.Mirror{Class: p.Class}, env.Mirror{Class: named}
	return linkInvoker(t, p, "linkMethod", "Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;"+anyObject,
		caller, env.Int(classfile.RefInvokeVirtual), owner, t.Intern(name), methodType(t, p, descriptor))
}

// ResolveCallSite links an invokedynamic. Each instruction has a result of its own.
func ResolveCallSite(t *env.Thread, p *class.Pool, site class.Site, index uint16) *class.Entry {
	publish := func(entry *class.Entry) *class.Entry {
		p.Class.Mu.Lock()
		defer p.Class.Mu.Unlock()
		if p.Sites == nil {
			p.Sites = make(map[class.Site]*class.Entry)
		}
		if p.Sites[site] == nil {
			p.Sites[site] = entry
		}
		return p.Sites[site]
	}
	if entry := publish(nil); entry != nil {
		return succeeded(t, p, entry)
	}
	return remembering(t, p, publish, func() *class.Entry {
		parameters, args := linkerArguments(t, "linkCallSite", "["+anyObject+")"+memberName, p, index)
		return linkInvoker(t, p, "linkCallSite", parameters, args...)
	})
}
