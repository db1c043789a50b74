package native

import (
	"slices"
	"strings"
	"testing"
	"time"

	"govm/internal/must"
	"govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/env"
	"govm/runtime/intrinsic"
	"govm/runtime/native/management"
)

// unreachable maps a class, or CLASS.METHOD, to the reason why the table can do without its natives.
var unreachable = map[string]string{
	"java/lang/invoke/LambdaProxyClassArchive":    "its callers first ask CDS for an archive, and there is none",
	"jdk/internal/misc/CDS.defineArchivedModules": "it needs a boot layer from an archive",
	"jdk/internal/misc/CDS.logLambdaFormInvoker":  "it is called only while a class list is being dumped",
	"jdk/internal/misc/CDS.dumpClassList":         "only HotSpot's command VM.cds leads to it",
	"jdk/internal/misc/CDS.dumpDynamicArchive":    "only HotSpot's command VM.cds leads to it",

	"java/lang/invoke/MethodHandleNatives.getMembers": "only unused, " +
		"package-private methods of MemberName.Factory call it",
	"java/lang/invoke/MethodHandleNatives.copyOutBootstrapArguments": "the VM always " +
		"passes bootstrap arguments by value",
	"jdk/internal/invoke/NativeEntryPoint": "its initialiser refuses jdk.incubator.foreign's linker",

	"jdk/internal/foreign/abi/fallback/LibFallback": "it serves only processors that have no CallArranger",
	"jdk/internal/misc/CDS.needsClassInitBarrier0":  "it is called only while an archive is being dumped",
	"java/lang/Thread.findScopedValueBindings": "it recovers bindings that the VM has cleared, " +
		"and this one clears none",

	"jdk/internal/misc/Unsafe.getUncompressedObject": "the library never calls it",
	"jdk/internal/misc/Unsafe.writeback0": "the library refuses write-back while " +
		"DATA_CACHE_LINE_FLUSH_SIZE is 0",
	"jdk/internal/misc/Unsafe.writebackPreSync0":  "as for writeback0",
	"jdk/internal/misc/Unsafe.writebackPostSync0": "as for writeback0",
	"sun/nio/ch/IOUtil.randomBytes":               "the library never calls it",

	"com/sun/security/auth/module/NTSystem":             "its library is Windows's",
	"sun/net/spi/DefaultProxySelector.getSystemProxies": "init reports that there are no system proxy settings",
}

// TestEveryNativeIsAccountedFor lists the natives of the JDK that JAVA_HOME names against the table.
func TestEveryNativeIsAccountedFor(t *testing.T) {
	modules := []string{
		"java.base", "java.management", "java.prefs", "java.rmi", "jdk.attach",
		"jdk.management", "jdk.management.agent", "jdk.net",
		"jdk.security.auth", "jdk.unsupported",
	}
	image, table := classtest.Image(), Table(management.New(nil, time.Now()))
	implemented, excused := 0, 0
	for module, path := range image.Resources() {
		if !slices.Contains(modules, module) || !classtest.IsClass(path) {
			continue
		}
		file := must.Get(classfile.Parse(must.Get(image.Find(module, path)), classfile.Options{}))
		methods := make(env.Methods)
		if list := table[file.Name]; list != nil {
			list(methods)
		}
		for _, m := range file.Methods {
			if !m.Flags.Has(classfile.Native) {
				continue
			}
			_, found := methods[env.Signature{Name: m.Name, Descriptor: m.Descriptor}]
			found = found || intrinsic.Find(file.Name, m.Name, m.Descriptor).IsWhole()
			switch name := file.Name + "." + m.Name; {
			case found && unreachable[name] != "":
				t.Errorf("%s is implemented, and also listed as unreachable", name)
			case found || isPolymorphic(file.Name, &m):
				implemented++
			case unreachable[name] != "" || unreachable[file.Name] != "":
				excused++
			default:
				t.Errorf("%s%s is neither implemented nor listed as unreachable", name, m.Descriptor)
			}
		}
	}
	t.Logf("%d natives are implemented, and %d unreachable", implemented, excused)
	if implemented < 700 {
		t.Error("too few natives were found")
	}
}

// isPolymorphic recognises the methods that the VM links at each call site (JVMS 2.9.3).
func isPolymorphic(className string, m *classfile.Member) bool {
	return (className == "java/lang/invoke/MethodHandle" || className == "java/lang/invoke/VarHandle") &&
		strings.HasPrefix(m.Descriptor, "([Ljava/lang/Object;)")
}
