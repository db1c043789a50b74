package stack

import (
	"govm/runtime/class"
	"govm/runtime/intrinsic"
	"govm/runtime/meta"
)

// TraitsOf finds what stack walks need to know of m: from its row, its annotations and its class.
func TraitsOf(m *class.Method) meta.Traits {
	c, traits := m.Class, intrinsic.Of(m).Traits
	annotated := func(descriptor string) bool {
		return c.Privileged && c.File.HasAnnotation(m.Attributes, descriptor)
	}
	if c.Hidden || annotated("Ljdk/internal/vm/annotation/Hidden;") {
		traits |= meta.Hidden
	}
	if annotated("Ljava/lang/invoke/LambdaForm$Compiled;") {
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
