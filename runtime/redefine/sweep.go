package redefine

import (
	"slices"

	"govm/gc"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/deps"
	"govm/runtime/env"
	"govm/runtime/exec"
	"govm/runtime/loader"
	"govm/runtime/stack"
)

// A version that has been replaced is needed for as long as any of these holds:
//   - A frame on a stack runs one of its bodies, interpreted or inlined.
//   - A frozen interpreter frame does. Then the pool's token has an object.
//   - Invalid code was compiled from one of its bodies, and a frame, frozen or not, may still return to that code.
//   - A compilation that began before it was replaced has not ended.
//   - One of its bodies is still current, as that of Object's constructor may be.
//
// A stack trace does not keep it: see stack.Location.Since. Every redefinition sweeps all classes, so the versions that
// are kept do not add up.

// backlog counts the versions that are replaced but not freed. It changes only in a pause.
var backlog struct {
	versions int
	// afterCollection is the least that there have been since the last collection that was asked for here.
	afterCollection int
}

// collectIfBehind asks for a collection if versions pile up, and reports whether it has. Only a collection shows that
// the frozen frames which held them are gone, and meanwhile every walk of the classes' frames gets slower.
func collectIfBehind(t *env.Thread) bool {
	const tolerated = 256
	if backlog.versions < tolerated+2*backlog.afterCollection {
		return false
	}
	t.VM.Collector.Collect(&t.Mutator, gc.MetadataThreshold)
	return true
}

// sweep takes the later pools that are not needed out of their classes, and returns them. The world is stopped.
func sweep(vm *env.VM, hasCollected bool) (unused []*class.Pool) {
	backlog.versions = 0
	if !slices.ContainsFunc(loader.Redefined(), func(c *class.Class) bool { return len(c.History.Pools) > 1 }) {
		return nil
	}
	running := filesInUse(vm)
	_, tasksEnded := vm.Compiler.Progress()
	for _, c := range loader.Redefined() {
		c.History.Pools = slices.DeleteFunc(c.History.Pools, func(p *class.Pool) bool {
			if p.File == c.File || running[p.File] || p.Token.Object() != 0 || p.TasksBefore > tasksEnded ||
				hasCurrentBody(p) {
				return false
			}
			unlinkBodies(p)
			unused = append(unused, p)
			return true
		})
		backlog.versions += len(c.History.Pools) - 1
	}
	if hasCollected || backlog.versions < backlog.afterCollection {
		backlog.afterCollection = backlog.versions
	}
	code.NextEpoch()
	return unused
}

// filesInUse returns the files of redefined classes that frames and invalid code need.
func filesInUse(vm *env.VM) map[*classfile.File]bool {
	inUse := make(map[*classfile.File]bool)
	note := func(body *code.Body) {
		if body != nil {
			inUse[body.File()] = true
		}
	}
	exec.VisitFrames(vm, func(f *stack.Frame) {
		if f.Method().Class.History != nil {
			note(f.Body())
		}
	})
	exec.SweepCode(vm, 0)
	vm.Compiler.VisitInvalid(func(d deps.Dependency) {
		if d.Kind == deps.KindBody && d.Class.History != nil {
			note(d.Method.BodyOfVersion(d.Version))
		}
	})
	return inUse
}

func hasCurrentBody(p *class.Pool) bool {
	for i := range p.Class.Methods {
		if body := p.Class.Methods[i].Body.Load(); body != nil && body.File() == p.File {
			return true
		}
	}
	return false
}

// unlinkBodies also drops the old bodies that stood for natives, which have no file.
func unlinkBodies(p *class.Pool) {
	for i := range p.Class.Methods {
		for body := p.Class.Methods[i].Body.Load(); body != nil; body = body.Previous {
			for body.Previous != nil && (body.Previous.File() == p.File || body.Previous.File() == nil) {
				body.Previous = body.Previous.Previous
			}
		}
	}
}
