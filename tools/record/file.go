package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"govm/tools/input"
	"govm/tools/jfr"
	"govm/tools/profile"
)

// Read makes a profile of a recording, or of collapsed stacks. Without an event it takes the first that the
// recording has samples of.
func Read(source *input.Source, event profile.Event) (p *profile.Profile, err error) {
	if source.IsBundle() {
		return nil, fmt.Errorf("%s is a folder or an archive: give one recording, or join chunks with cat", source.Name)
	}
	err = source.Each(func(text *input.Text) (err error) {
		if !source.StartsWith(jfr.Magic) {
			p, err = readCollapsed(text, cmp.Or(event, profile.CPU))
			return err
		}
		defer text.Close()
		var present []profile.Event
		p, present, err = readRecording(text, event)
		if err == nil && len(p.Samples) == 0 {
			err = noSamples(event, present, p.Notes)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", source.Name, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	p.File = source.Name
	return p, nil
}

func noSamples(event profile.Event, present []profile.Event, notes []string) error {
	text := "the recording has no samples"
	if len(present) > 0 {
		text += fmt.Sprintf(" of %s, but of %s", event, strings.Trim(fmt.Sprint(present), "[]"))
	}
	return errors.New(strings.Join(append([]string{text + "."}, notes...), " "))
}

// readCollapsed reads lines such as "main;run;work 12".
func readCollapsed(text *input.Text, event profile.Event) (*profile.Profile, error) {
	p := profile.New(event, "collapsed stacks")
	p.Unit = profile.Count
	var frames []profile.FrameID
	unread := 0
	for line := range text.Lines() {
		line = strings.TrimSpace(line)
		space := strings.LastIndexByte(line, ' ')
		count, err := strconv.ParseUint(line[space+1:], 10, 48)
		if err != nil || space <= 0 {
			unread += min(len(line), 1)
			continue
		}
		frames = frames[:0]
		for _, name := range slices.Backward(strings.Split(line[:space], ";")) {
			frames = append(frames, p.Frame(collapsedFrame(name)))
		}
		p.Add(0, profile.Context{Stack: p.Stack(frames...)}, int64(count), int64(count))
	}
	if err := text.Close(); err != nil {
		return nil, err
	}
	if unread >= len(p.Samples) {
		return nil, text.NotA("flight recording")
	}
	if unread > 0 || text.Cut {
		p.Note("The file is truncated or damaged: lines that are no stacks are left out.")
	}
	return p, nil
}

// collapsedFrame knows async-profiler's slashes in the names of classes.
func collapsedFrame(name string) profile.Frame {
	switch {
	case strings.HasPrefix(name, "["):
		return profile.Frame{Method: name}
	case strings.Contains(name, "::"):
		return profile.Frame{Method: name, Kind: profile.VM}
	case strings.HasPrefix(name, "/") || !strings.Contains(name, "."):
		return profile.Frame{Method: name, Kind: profile.C}
	}
	return profile.Frame{Method: strings.ReplaceAll(name, "/", "."), Kind: profile.Java}
}
