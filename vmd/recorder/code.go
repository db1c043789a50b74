package recorder

import (
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/javathread"
	"govm/runtime/thread"
	"govm/vmd/recorder/chunk"
	"govm/vmd/recorder/schema"
)

// The names of the VM's own work, as the sampler gives them.
const collectorWork, compilerWork, otherWork = "Collector", "Compiler", "VM"

func (r *Recorder) classDefined(defined event.ThreadClass) {
	t, c := env.ThreadOf(&defined.Thread.Mutator), defined.Class
	k := &r.constants
	r.mu.Lock()
	k.noteLoader(t, c.Loader)
	r.mu.Unlock()
	r.emit(schema.ClassDefine, occasion{caller: t}, func(e *chunk.Record) { e.Ref(k.class(c)).Ref(k.loader(c.Loader)) })
	if defined.Since != 0 {
		r.emit(schema.ClassLoad, since(defined.Since, t), func(e *chunk.Record) {
			e.Ref(k.class(c)).Ref(k.loader(c.Loader))
		})
	}
}

func (r *Recorder) classUnloaded(unloaded event.Class) {
	c, k := unloaded.Class, &r.constants
	r.emit(schema.ClassUnload, occasion{work: collectorWork}, func(e *chunk.Record) {
		e.Ref(k.class(c)).Ref(k.loader(c.Loader))
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	k.classUnloaded(c)
}

func (r *Recorder) followCompiler() cancels {
	// The one compiler optimises, as HotSpot's fourth level does.
	const name, level = "govm", 4
	return cancels{r.vm.Events.Compilation.Subscribe(func(c event.Compilation) {
		if c.Outcome == event.Retired || c.Restored {
			return
		}
		o := occasion{start: thread.Now() - int64(c.Time), duration: int64(c.Time), work: compilerWork}
		r.emit(schema.Compilation, o, func(e *chunk.Record) {
			e.Int(c.ID).Ref(r.constants.text(schema.CompilerType, name)).Ref(r.constants.method(c.Method)).Int(level)
			e.Bool(c.Err == nil).Bool(c.LoopBCI >= 0).Int(c.Size)
		})
		if c.Err != nil {
			r.emit(schema.CompilationFailure, occasion{work: compilerWork}, func(e *chunk.Record) {
				e.Text(c.Err.Error()).Int(c.ID)
			})
		}
	})}
}

func (r *Recorder) followSafepoints() cancels {
	return cancels{r.vm.Events.Safepoint.Subscribe(func(s event.Safepoint) {
		id, threads := r.safepoints.Add(1), javathread.ReadCounts().Live
		asked := thread.Now() - int64(s.Stopped+s.Reaching)
		r.emit(schema.SafepointBegin, occasion{start: asked, duration: int64(s.Reaching), work: otherWork},
			func(e *chunk.Record) { e.Long(id).Long(threads) })
		r.emit(schema.SafepointEnd, occasion{work: otherWork}, func(e *chunk.Record) { e.Long(id) })
	})}
}
