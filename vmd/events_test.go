package vmd

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"govm/gc"
	"govm/internal/limits"
	"govm/internal/must"
	"govm/runtime/classfile/classtest"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/javathread"
	"govm/runtime/thread"
	"govm/runtime/vm"
	"govm/vmd/launcher"
)

// A VM ends its process, so the test runs it in a copy of itself.
func TestEventsComeInOrder(t *testing.T) {
	if os.Getenv("PRINT_EVENTS") != "" {
		printEvents(t)
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "PRINT_EVENTS=1", "JAVA_HOME="+classtest.JavaHome())
	output, _ := child.CombinedOutput()
	for _, want := range []string{
		`(?s)loaded java.lang.Object\n.*booted\n.*started main\n.*ended main\n.*halting 7\n`,
		`(?s)started guest\n.*pause System.gc\(\)\n.*safepoint\n.*ended guest\n`,
		`started Reference Handler\n`,
	} {
		if !regexp.MustCompile(want).Match(output) {
			t.Errorf("no %s in:\n%s", want, output)
		}
	}
}

func printEvents(t *testing.T) {
	options := []string{"-Xshare:off", "-Xint", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:+DisableAttachMechanism"}
	launch := must.Get(launcher.Parse(launcher.AsCalled("govmd", append(options, "Unused"), os.Getenv)))
	openConsole(&launch.Flags.Values)
	jdk := must.Get(launcher.FindJDK(os.Getenv))
	launch.UseJDK(jdk)
	if err := launch.Flags.Resolve(limits.Cgroups{}); err != nil {
		t.Fatal(err)
	}
	d := must.Get(newDaemon(launch, jdk, limits.Cgroups{}, time.Now()))
	name := func(t *thread.Thread) string { return env.ThreadOf(&t.Mutator).Name() }
	d.events.ClassLoaded.Subscribe(func(e event.Class) { fmt.Println("loaded", e.Class) })
	d.events.Started.Subscribe(func(struct{}) { fmt.Println("booted") })
	d.events.ThreadStarted.Subscribe(func(t *thread.Thread) { fmt.Println("started", name(t)) })
	d.events.ThreadEnded.Subscribe(func(t *thread.Thread) { fmt.Println("ended", name(t)) })
	d.events.GC.PauseEnded.Subscribe(func(p *gc.Pause) { fmt.Println("pause", p.Cause) })
	d.events.Safepoint.Subscribe(func(event.Safepoint) { fmt.Println("safepoint") })
	d.events.Halting.Subscribe(func(e event.Halt) { fmt.Println("halting", e.Status) })
	collect := func(guest *env.Thread) { guest.CallStatic("java/lang/System", "gc", "()V") }
	vm.Run(d.vm, func(main *env.Thread) int {
		main.Blocked(func() {
			if err := javathread.Attached(d.vm, "guest", collect); err != nil {
				fmt.Println(err)
			}
		})
		return 7
	})
}
