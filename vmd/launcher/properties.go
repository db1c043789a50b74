package launcher

import (
	"math"
	"strconv"
	"strings"

	"govm/runtime/env"
)

// What govmd says of itself in java.vm.* and -version.
const (
	VMName   = "govm 64-Bit Server VM"
	VMVendor = "govm"
)

// properties holds each key once, in the order of first mention.
type properties struct {
	list   []env.Property
	index  map[string]int
	series map[string]int
}

func (p *properties) set(key, value string) {
	if i, ok := p.index[key]; ok {
		p.list[i].Value = value
		return
	}
	if p.index == nil {
		p.index, p.series = map[string]int{}, map[string]int{}
	}
	p.index[key] = len(p.list)
	p.list = append(p.list, env.Property{Key: key, Value: value})
}

// add sets the next of prefix0, prefix1 and so on.
func (p *properties) add(prefix, value string) {
	p.set(prefix+strconv.Itoa(p.series[prefix]), value)
	p.series[prefix]++
}

func (p *properties) setDefault(key, value string) {
	if _, ok := p.index[key]; !ok {
		p.set(key, value)
	}
}

// Command returns the program and its arguments, as jps shows them.
func (l *Launch) Command() string {
	return strings.Join(append([]string{l.Main}, l.Args...), " ")
}

// Properties returns the system properties that the VM gives to the class library.
func (l *Launch) Properties(jdk JDK, getenv func(string) string) []env.Property {
	p := &l.properties
	libraryPath := jdk.libraryPath()
	if path := getenv("LD_LIBRARY_PATH"); path != "" {
		libraryPath = path + ":" + libraryPath
	}
	p.setDefault("java.home", jdk.Home)
	p.setDefault("java.library.path", libraryPath)
	p.setDefault("sun.boot.library.path", jdk.Home+"/lib")
	p.setDefault("sun.java.launcher", "SUN_STANDARD")
	if l.Mode != NoProgram {
		p.setDefault("sun.java.command", l.Command())
	}

	// No -D overrides these.
	p.set("java.vm.name", VMName)
	p.set("java.vm.vendor", VMVendor)
	p.set("java.vm.version", jdk.RuntimeVersion)
	p.set("java.vm.info", l.Flags.Mode())
	p.set("java.vm.specification.name", "Java Virtual Machine Specification")
	p.set("java.vm.specification.vendor", "Oracle Corporation")
	p.set("java.vm.specification.version", strconv.Itoa(jdk.Feature))
	p.set("jdk.debug", "release")
	if l.Flags.Compiles() { // without it the library has no CompilationMXBean
		p.set("sun.management.compiler", VMName+" Compiler")
	}
	if len(l.BootAppend) > 0 {
		p.set("jdk.boot.class.path.append", strings.Join(l.BootAppend, ":"))
	}
	if l.Flags.Given("MaxDirectMemorySize") {
		p.set("sun.nio.MaxDirectMemorySize", strconv.Itoa(int(min(l.Flags.MaxDirectMemorySize, math.MaxInt))))
	}
	if l.Flags.Given("AutoBoxCacheMax") {
		p.set("java.lang.Integer.IntegerCache.high", strconv.Itoa(l.Flags.AutoBoxCacheMax))
	}
	return p.list
}
