package general

import (
	"strings"

	"govm/runtime/jvmti"
)

// These are the properties that the VM gives the library, not those that the program sees.
func registerProperties(t *jvmti.Table) {
	t.Add(
		jvmti.WithoutHeap(130, "GetSystemProperties", jvmti.OnLoad|jvmti.Live, getSystemProperties),
		jvmti.WithoutHeap(131, "GetSystemProperty", jvmti.OnLoad|jvmti.Live, getSystemProperty),
		jvmti.WithoutHeap(132, "SetSystemProperty", jvmti.OnLoad, setSystemProperty),
	)
}

// isInternal reports whether a property only carries a module option to the library.
func isInternal(key string) bool {
	return strings.HasPrefix(key, "jdk.module.") && key != "jdk.module.path"
}

func isWritable(key string) bool {
	isFixed := strings.HasPrefix(key, "java.vm.") && key != "java.vm.info" || key == "jdk.debug"
	return !isFixed && !isInternal(key) && key != "jdk.boot.class.path.append"
}

func getSystemProperties(c *jvmti.Call) {
	var keys []uintptr
	for _, p := range jvmti.VM().Properties {
		if !isInternal(p.Key) {
			keys = append(keys, c.NewText(p.Key))
		}
	}
	jvmti.Results(c, 1, keys)
}

func getSystemProperty(c *jvmti.Call) {
	value, exists := jvmti.VM().Property(c.Text(1))
	jvmti.Require(exists && !isInternal(c.Text(1)), jvmti.ErrNotAvailable)
	c.SetText(2, value)
}

// setSystemProperty only says whether it could, if there is no value.
func setSystemProperty(c *jvmti.Call) {
	_, exists := jvmti.VM().Property(c.Text(1))
	jvmti.Require(exists && isWritable(c.Text(1)), jvmti.ErrNotAvailable)
	if c.Pointer(2) != 0 {
		jvmti.VM().SetProperty(c.Text(1), c.Text(2))
	}
}
