package startup

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"govm/runtime/classpath"
	"govm/runtime/env"
	"govm/runtime/flat"
	"govm/runtime/vm"
)

// marker is in the value of each property that differs between processes, so that a copy that stays in the heap is
// found.
const marker = "govmbuildermark"

// markedProperties differ between processes. So do encodingProperties, which need a real value.
func markedProperties() []string {
	return []string{
		"user.dir", "user.home", "user.name",
		"user.language", "user.country", "user.language.format", "user.country.format", "os.version",
		"java.home", "java.io.tmpdir", "java.class.path", "java.library.path", "sun.java.command",
	}
}

func encodingProperties() []string {
	return []string{
		"file.encoding", "native.encoding", "sun.jnu.encoding", "sun.stdout.encoding", "sun.stderr.encoding",
		"stdin.encoding", "stdout.encoding", "stderr.encoding",
	}
}

// BuilderOptions are the options of the VM that builds a snapshot. With them it never compiles or collects, and knows
// nothing of its user.
func BuilderOptions() []string {
	options := []string{
		"-Xint", "-Xms1g", "-Xmx1g", "-Xmn512m", "-XX:MetaspaceSize=256m",
		"-XX:-UsePerfData", "-XX:+DisableAttachMechanism",
	}
	for _, key := range markedProperties() {
		options = append(options, "-D"+key+"=/"+marker)
	}
	for _, key := range encodingProperties() {
		options = append(options, "-D"+key+"=UTF-8")
	}
	return options
}

// Build makes a VM that was configured with BuilderOptions store the snapshot and call done, which ends the process.
// It first waits for any other build, and reports false if that leaves nothing to do.
func (s *Snapshot) Build(config *env.Config, feature int, done func(*env.Thread, error)) (needed bool, err error) {
	if s.noFolder != nil {
		return false, s.noFolder
	}
	if s.isBuilt() { // the folder may be read-only
		return false, nil
	}
	draft, err := s.folder.AwaitClaim(s.name())
	if err != nil {
		return false, err
	}
	if s.isBuilt() {
		draft.Discard()
		return false, nil
	}
	b := &builder{audit: newAudit(s.variant)}
	b.deferThreads(config.Natives)
	config.Hooks.Calling = b.audit.calling
	config.Hooks.Boot = func(t *env.Thread) {
		defer s.noteFailure() // only a panic gets past done
		content, err := b.build(t, s, feature)
		if err == nil {
			err = draft.Commit(content)
		} else {
			draft.Discard()
		}
		if err != nil {
			s.noteFailure()
		}
		done(t, err)
	}
	return true, nil
}

type builder struct {
	audit *audit
	// threads are those that the library has asked to start.
	threads []env.Handle
}

func (b *builder) deferThreads(natives env.Natives) {
	list := natives["java/lang/Thread"]
	natives["java/lang/Thread"] = func(m env.Methods) {
		list(m)
		m.Add("start0()V", func(t *env.Thread, a env.Args) env.Value {
			if asker(t) != firstPhase { // which runs again
				b.threads = append(b.threads, t.VM.Global(a.Ref(0)))
			}
			return env.Void
		})
	}
}

func (b *builder) build(t *env.Thread, s *Snapshot, feature int) ([]byte, error) {
	text, err := profiles.ReadFile(profileName(feature))
	if err != nil {
		return nil, err
	}
	usual, err := parseProfile(string(text))
	if err != nil {
		return nil, err
	}
	image := t.VM.Image
	read := []classpath.Extent{image.Index()}
	image.OnRead = func(extent classpath.Extent) { read = append(read, extent) }
	vm.BootModules(t)
	b.audit.warming = true
	if !s.variant.IsBare {
		warm(t, usual)
	}
	t.VM.Hooks.Calling = nil
	prepare(t, usual)
	if err := b.audit.verdict(); err != nil {
		return nil, err
	}
	if s.variant.IsLayerless {
		forgetLayer(t)
	}
	forget(t)

	var tables flat.Block
	var assumptions []assumption
	for _, key := range slices.Sorted(maps.Keys(b.audit.read)) {
		value, given := t.VM.Property(key)
		assumptions = append(assumptions, assumption{flat.PutText(&tables, key), flat.PutText(&tables, value), given})
	}
	saved, metadata, objects, err := saveState(t, &tables, b.threads)
	if err != nil {
		return nil, err
	}
	if at := bytes.Index(objects, []byte(marker)); at >= 0 {
		return nil, fmt.Errorf("the library has kept a property of the process, at byte %d of its heap", at)
	}
	end := trailer{key: flat.PutText(&tables, s.key), vm: saved, assumptions: flat.Put(&tables, assumptions)}
	end.source = s.library.describe(image.Bytes(), read, &tables)
	return encode(metadata, objects, tables, end), nil
}
