package vmd

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"govm/internal/cachedir"
	"govm/internal/limits"
	"govm/runtime/env"
	"govm/runtime/jvmti/agent"
	"govm/runtime/startup"
	"govm/runtime/vm"
	"govm/vmd/launcher"
)

// errBuilt ends -Xshare:dump when the snapshot is there already.
var errBuilt = errors.New("the snapshot is up to date")

// variantOf says which snapshot suits a launch that gives the library these properties.
func variantOf(launch *launcher.Launch, properties []env.Property) startup.Variant {
	return startup.Variant{
		Collector:   launch.Flags.Describe().Flag,
		IsBare:      watchesClasses(launch),
		IsLayerless: startup.ChoosesModules(properties),
	}
}

// dumpOptions are those with which govmd builds a variant. It loads no agent then.
func dumpOptions(variant startup.Variant) []string {
	options := []string{"-Xshare:dump", "-XX:+" + variant.Collector}
	if variant.IsBare {
		options = append(options, "-agentlib:any")
	}
	if variant.IsLayerless {
		options = append(options, startup.LayerlessOption)
	}
	return options
}

func (d *daemon) variant() startup.Variant { return variantOf(d.launch, d.properties) }

func (d *daemon) snapshot() *startup.Snapshot { return startup.Locate(d.jdk.Home, d.variant()) }

// prepareRecording sets up a VM that is to write a start-up profile, or to build the snapshot.
func (d *daemon) prepareRecording(config *env.Config) (err error) {
	switch f := d.flags; {
	case f.StartupProfileFile != "":
		d.writeProfile, err = startup.Record(config, f.StartupProfileFile)
	case !startup.Supports(d.jdk.Feature) && (f.DumpSharedSpaces || f.RequireSharedSpaces):
		err = fmt.Errorf("there is no start-up snapshot for JDK %d", d.jdk.Feature)
	case f.DumpSharedSpaces && f.UseSharedSpaces:
		err = d.build(d.snapshot(), config)
	}
	return err
}

// useSnapshot has the VM start from the snapshot if it can. That depends on what the agents have asked for.
func (d *daemon) useSnapshot() (err error) {
	f, config := d.flags, &d.vm.Config
	if f.StartupProfileFile != "" || f.DumpSharedSpaces || !f.UseSharedSpaces || !startup.Supports(d.jdk.Feature) {
		return nil
	}
	if agent.WatchesBoot() {
		d.logSharing(errors.New("the snapshot is not used: an agent watches the library boot"))
		if f.RequireSharedSpaces {
			warn(d.requiringOption(), "ignored: an agent watches the library boot")
		}
		return nil
	}
	snapshot := d.snapshot()
	if err = snapshot.Use(config); err != nil {
		d.logSharing(fmt.Errorf("the snapshot is not used: %w", err))
	}
	if err != nil && !errors.Is(err, startup.ErrIncompatibleOptions) {
		if !f.RequireSharedSpaces {
			d.missing = snapshot
			return nil
		}
		if output, err := d.builder().CombinedOutput(); err != nil {
			reason := strings.TrimPrefix(strings.TrimSpace(string(output)), "Error: ")
			return fmt.Errorf("%s: %s (%w)", d.requiringOption(), reason, err)
		}
		err = snapshot.Use(config)
	}
	if !errors.Is(err, startup.ErrIncompatibleOptions) {
		return err
	}
	if f.RequireSharedSpaces {
		warn(d.requiringOption(), "ignored: "+err.Error())
	}
	return nil
}

// requiringOption names the option that has asked for a snapshot.
func (d *daemon) requiringOption() string {
	if d.flags.FillSharedSpaces {
		return "-Xshare:fill"
	}
	return "-Xshare:on"
}

// builder returns the command that builds this VM's snapshot. It learns only where the JDK and the cache are.
func (d *daemon) builder() *exec.Cmd {
	command := exec.Command("/proc/self/exe", dumpOptions(d.variant())...)
	command.Args[0] = "govmd"
	command.Dir = "/"
	command.Env = []string{"JAVA_HOME=" + d.jdk.Home}
	if folder, err := cachedir.Find(); err == nil { // without one, the builder says so
		command.Env = append(command.Env, folder.Setting())
	}
	return command
}

// buildLater leaves a process behind to build the missing snapshot. It starts as this one exits, so the program
// neither sees it nor shares a processor with it.
func (d *daemon) buildLater() {
	if d.missing == nil || !d.missing.WorthBuilding() {
		return
	}
	// The builder must not hold open a pipe that this process inherited.
	if unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) != nil {
		const usualLimit = 1024
		for descriptor := 3; descriptor < usualLimit; descriptor++ {
			unix.CloseOnExec(descriptor)
		}
	}
	command := d.builder()
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	_ = command.Start() // the next run tries again
}

// dump is -Xshare:dump. Of the user's options, only those that choose the variant count.
func dump(launch *launcher.Launch, jdk launcher.JDK, start time.Time) error {
	variant := variantOf(launch, launch.Properties(jdk, os.Getenv))
	options := append(startup.BuilderOptions(), dumpOptions(variant)...)
	launch, err := launcher.Parse(options, func(string) string { return "" })
	if err == nil {
		err = launch.Flags.Resolve(limits.Cgroups{})
	}
	if err != nil {
		return err
	}
	d, err := newDaemon(launch, jdk, limits.Cgroups{}, start)
	if err == nil {
		vm.Run(d.vm, nil)
	} else if !errors.Is(err, errBuilt) {
		return fmt.Errorf("cannot make the start-up snapshot: %w", err)
	}
	return nil
}

func (d *daemon) build(snapshot *startup.Snapshot, config *env.Config) error {
	needed, err := snapshot.Build(config, d.jdk.Feature, func(t *env.Thread, err error) {
		if err != nil {
			fmt.Fprintln(os.Stderr, "Error: cannot make the start-up snapshot:", err)
			t.Halt(1)
		}
		t.Halt(0)
	})
	if err == nil && !needed {
		return errBuilt
	}
	return err
}
