package counters

import (
	"time"

	"govm/attach/perfdata"
)

// Compiler holds the counters of jstat -compiler and -printcompilation. Calls of its methods do not overlap.
type Compiler struct {
	compiles, bailouts, invalidates, time               perfdata.Long
	lastSize, lastType, lastFailedType                  perfdata.Long
	codeSize, extentSize, lastInvalidatedType           perfdata.Long
	lastMethod, lastFailedMethod, lastInvalidatedMethod perfdata.String
}

// Compilation is one attempt to compile a method.
type Compilation struct {
	// Method is the class's internal name, a space and the method's name.
	Method string
	// Size is that of the bytecode.
	Size int
	// CodeSize is that of the machine code.
	CodeSize int
	OnStack  bool
	Time     time.Duration
}

func newCompiler(f *perfdata.File) Compiler {
	const nameSize = 160
	level(f, "sun.ci.threads").Set(1)
	return Compiler{
		codeSize: size(f, "sun.ci.nmethodCodeSize"), extentSize: size(f, "sun.ci.nmethodSize"),
		lastInvalidatedType:   level(f, "sun.ci.lastInvalidatedType"),
		lastInvalidatedMethod: f.String("sun.ci.lastInvalidatedMethod", nameSize),
		compiles:              events(f, "sun.ci.totalCompiles"),
		bailouts:              events(f, "sun.ci.totalBailouts"),
		invalidates:           events(f, "sun.ci.totalInvalidates"),
		time:                  duration(f, "java.ci.totalTime"), lastSize: size(f, "sun.ci.lastSize"),
		lastType: level(f, "sun.ci.lastType"), lastFailedType: level(f, "sun.ci.lastFailedType"),
		lastMethod:       f.String("sun.ci.lastMethod", nameSize),
		lastFailedMethod: f.String("sun.ci.lastFailedMethod", nameSize),
	}
}

// kind is HotSpot's number for the sort of compilation.
func (c Compilation) kind() int64 {
	if c.OnStack {
		return 2
	}
	return 1
}

// Compiled counts a success.
func (c *Compiler) Compiled(compilation Compilation) {
	c.compiles.Add(1)
	c.codeSize.Add(int64(compilation.CodeSize))
	c.extentSize.Add(int64(compilation.CodeSize)) // the cache holds nothing but code
	c.time.Add(int64(compilation.Time))
	c.lastSize.Set(int64(compilation.Size))
	c.lastType.Set(compilation.kind())
	c.lastMethod.Set(compilation.Method)
}

// Failed counts a failure.
func (c *Compiler) Failed(compilation Compilation) {
	c.bailouts.Add(1)
	c.time.Add(int64(compilation.Time))
	c.lastFailedType.Set(compilation.kind())
	c.lastFailedMethod.Set(compilation.Method)
}

// Invalidated counts code that was given up.
func (c *Compiler) Invalidated(compilation Compilation) {
	c.invalidates.Add(1)
	c.lastInvalidatedType.Set(compilation.kind())
	c.lastInvalidatedMethod.Set(compilation.Method)
}

// Time returns the time spent compiling.
func (c *Compiler) Time() time.Duration { return time.Duration(c.time.Get()) }
