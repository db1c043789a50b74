package file

import (
	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// terminals has bit n set if standard stream n is a terminal.
func terminals() (bits int) {
	for fd := range unix.Stderr + 1 {
		if _, err := unix.IoctlGetTermios(fd, unix.TCGETS); err == nil {
			bits |= 1 << fd
		}
	}
	return bits
}

func console(m env.Methods) {
	m.Add("encoding()Ljava/lang/String;", env.Constant(env.Null)) // a Unix terminal has no encoding of its own
	m.Add("ttyStatus()I", func(*env.Thread, env.Args) env.Value { return env.Int(terminals()) })
	m.Add("istty()Z", func(*env.Thread, env.Args) env.Value {
		const inAndOut = 1<<0 | 1<<1
		return env.Bool(terminals()&inAndOut == inAndOut)
	})
	m.Add("echo(Z)Z", func(t *env.Thread, a env.Args) env.Value {
		settings, err := unix.IoctlGetTermios(unix.Stdin, unix.TCGETS)
		sys.CheckIO(t, err)
		echoed := settings.Lflag&unix.ECHO != 0
		settings.Lflag &^= unix.ECHO
		if a.Bool(0) {
			settings.Lflag |= unix.ECHO
		}
		sys.CheckIO(t, sys.Do(t, func() error { return unix.IoctlSetTermios(unix.Stdin, unix.TCSETS, settings) }))
		return env.Bool(echoed)
	})
}
