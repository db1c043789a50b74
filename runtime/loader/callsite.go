package loader

import (
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

// linkInvoker makes an upcall that returns an invoker and leaves its appendix in a last, array argument.
func linkInvoker(t *env.Thread, c *class.Class, name, parameters string, args ...env.Arg) *class.Entry {
	appendix := t.NewArray(t.ArrayOf(t.VM.Known.Object), 1)
	invoker := callLinker(t, name, "("+parameters+"["+anyObject+")"+memberName, append(args, appendix)...)
	AddConstant(t, c, invoker) // which keeps its class loaded
	entry := entryFor(t, c, t.Handle(t.Element(appendix.Ref(), 0)))
	entry.Method = MemberTarget(t, invoker.Ref())
	return entry
}

func linkPolymorphic(t *env.Thread, c, named *class.Class, name, descriptor string) *class.Entry {
	caller, owner := env.Mirror{Class: c}, env.Mirror{Class: named}
	return linkInvoker(t, c, "linkMethod", "Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;"+anyObject,
		caller, env.Int(classfile.RefInvokeVirtual), owner, t.Intern(name), methodType(t, c, descriptor))
}

// ResolveCallSite links an invokedynamic. Each instruction has a result of its own.
func ResolveCallSite(t *env.Thread, site class.Site, index uint16) *class.Entry {
	c := site.Method.Class
	publish := func(entry *class.Entry) *class.Entry {
		c.Mu.Lock()
		defer c.Mu.Unlock()
		if c.Sites == nil {
			c.Sites = make(map[class.Site]*class.Entry)
		}
		if c.Sites[site] == nil {
			c.Sites[site] = entry
		}
		return c.Sites[site]
	}
	if entry := publish(nil); entry != nil {
		return succeeded(t, c, entry)
	}
	return remembering(t, c, publish, func() *class.Entry {
		parameters, args := linkerArguments(t, "linkCallSite", "["+anyObject+")"+memberName, c, index)
		return linkInvoker(t, c, "linkCallSite", parameters, args...)
	})
}
