package gclog

// VerboseGC reports whether collections are logged to standard output.
func (l *Log) VerboseGC() bool {
	return l.classicOnStdout() && !l.classic.muted.Load() || l.stdout.level(tagsGC) >= info
}

// SetVerboseGC starts or stops that log. Subscribe must have been called.
func (l *Log) SetVerboseGC(on bool) {
	switch {
	case on == l.VerboseGC():
	case l.classicOnStdout():
		l.classic.muted.Store(!on)
		l.stdout.show(tagsGC, false)
	default:
		l.stdout.show(tagsGC, on)
	}
	l.updateSubscriptions()
}

func (l *Log) classicOnStdout() bool {
	return l.classic != nil && l.classic.PrintGC && l.classic.GCLogFile == ""
}

// VerboseClasses reports whether loaded classes are logged to standard output.
func (l *Log) VerboseClasses() bool { return l.stdout.level(tagsClassLoad) >= info }

// SetVerboseClasses starts or stops that log, and the one of unloaded classes. Subscribe must have been called.
func (l *Log) SetVerboseClasses(on bool) {
	l.stdout.show(tagsClassLoad, on)
	l.stdout.show(tagsClassUnload, on)
	l.updateSubscriptions()
}

func (out *output) level(tags tagSet) level { return level(out.levels[tags].Load()) }

func (out *output) show(tags tagSet, on bool) {
	if on {
		out.levels[tags].Store(int32(max(info, out.level(tags))))
	} else {
		out.levels[tags].Store(int32(off))
	}
}

// isOn reports whether any output shows anything.
func (u *unified) isOn() bool {
	for tags := range tagsRecorder {
		if u.enabled(tags, errorLevel) {
			return true
		}
	}
	return false
}
