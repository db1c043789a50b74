package loader

import (
	"sync"

	"govm/runtime/class"
	"govm/runtime/env"
)

// securityManager is the field System.security. It stays nil in a JDK that has none.
var securityManager struct {
	found sync.Once
	field *class.Field
}

// checkPackageAccess asks the security manager, if there is one, whether user's protection domain may name a class.
// What the manager itself names meanwhile is not checked, or it would never end.
func checkPackageAccess(t *env.Thread, user, named *class.Class) {
	if user.Loader.IsBoot() || named.Leaf().Primitive != 0 || t.CheckingPackage {
		return
	}
	system := t.Class("java/lang/System")
	securityManager.found.Do(func() { securityManager.field = system.FieldNamed("security") })
	if securityManager.field == nil || t.GetField(securityManager.field, 0) == env.Null {
		return
	}
	domain := t.Handle(MirrorDomain.Get(t, user.Mirror()))
	if domain.IsNull() {
		return
	}
	t.CheckingPackage = true
	defer func() { t.CheckingPackage = false }()
	const descriptor = "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"
	check := t.MethodOf(t.Class(LoaderClass), "checkPackageAccess", descriptor)
	t.Call(check, env.Ref(user.Loader.Object), env.Mirror{Class: named.Leaf()}, domain)
}
