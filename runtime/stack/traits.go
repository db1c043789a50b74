package stack

import (
	"govm/runtime/class"
	"govm/runtime/meta"
)

// TraitsOf finds what stack walks need to know of m.
func TraitsOf(m *class.Method) (traits meta.Traits) {
	c := m.Class
	annotated := func(descriptor string) bool { return c.Privileged && c.File.HasAnnotation(m.Attributes, descriptor) }
	if c.Hidden || m.Name == "doYield" && c.Name == ContinuationClass || annotated("Ljdk/internal/vm/annotation/Hidden;") {
		traits |= meta.Hidden
	}
	if annotated("Ljava/lang/invoke/LambdaForm$Compiled;") || c.Name == "java/lang/reflect/Method" && m.Name == "invoke" {
		traits |= meta.Plumbing
	}
	for s := c; s != nil && (c.Unchecked || c.Loader.IsBoot()); s = s.Super {
		if s.Name == "jdk/internal/reflect/MethodAccessorImpl" {
			traits |= meta.Plumbing
		}
	}
	if annotated("Ljdk/internal/vm/annotation/ReservedStackAccess;") {
		traits |= meta.ReservedStack
	}
	return traits
}
