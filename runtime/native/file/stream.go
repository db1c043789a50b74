package file

import (
	"math"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// stream is the FileDescriptor field of one of java.io's three classes of open file.
type stream struct{ env.RefField }

var (
	input        = stream{env.RefField{Class: "java/io/FileInputStream", Name: "fd"}}
	output       = stream{env.RefField{Class: "java/io/FileOutputStream", Name: "fd"}}
	randomAccess = stream{env.RefField{Class: "java/io/RandomAccessFile", Name: "fd"}}

	descriptorAppends = env.Field[bool]{Class: "java/io/FileDescriptor", Name: "append"}
)

func fileInputStream(m env.Methods) {
	m.Empty("initIDs()V")
	m.Add("open0(Ljava/lang/String;)V", func(t *env.Thread, a env.Args) env.Value {
		return input.open(t, a, unix.O_RDONLY)
	})
	m.Add("read0()I", input.readByte)
	m.Add("readBytes([BII)I", input.readBytes)
	m.Add("length0()J", input.length)
	m.Add("position0()J", input.position)
	m.Add("isRegularFile0("+fdType+")Z", func(t *env.Thread, a env.Args) env.Value {
		stat, _ := statDescriptor(t, sys.FD(a.Ref(1))) // no mode stands for failure
		return env.Bool(stat.Mode&unix.S_IFMT == unix.S_IFREG)
	})
	m.Add("skip0(J)J", func(t *env.Thread, a env.Args) env.Value {
		fd := input.pin(t, a)
		defer sys.Unpin(fd)
		before := position(t, fd)
		return env.Long(seek(t, fd, a.Long(1), unix.SEEK_CUR) - before)
	})
	m.Add("available0()I", func(t *env.Thread, a env.Args) env.Value {
		fd := input.pin(t, a)
		defer sys.Unpin(fd)
		return availableInt(t, fd)
	})
}

func availableInt(t *env.Thread, fd int) env.Value {
	return env.Int(int32(min(max(available(t, fd), 0), math.MaxInt32)))
}

func available(t *env.Thread, fd int) int64 {
	stat, err := statDescriptor(t, fd)
	sys.CheckIO(t, err)
	kind := stat.Mode & unix.S_IFMT
	if kind == unix.S_IFCHR || kind == unix.S_IFIFO || kind == unix.S_IFSOCK {
		if waiting, err := unix.IoctlGetUint32(fd, unix.TIOCINQ); err == nil {
			return int64(waiting)
		}
	}
	here, end := position(t, fd), stat.Size
	if kind != unix.S_IFREG || end < here {
		end = seek(t, fd, 0, unix.SEEK_END)
		seek(t, fd, here, unix.SEEK_SET)
	}
	return end - here
}

func fileOutputStream(m env.Methods) {
	m.Empty("initIDs()V")
	m.Add("open0(Ljava/lang/String;Z)V", func(t *env.Thread, a env.Args) env.Value {
		if a.Bool(2) {
			return output.open(t, a, unix.O_WRONLY|unix.O_CREAT|unix.O_APPEND)
		}
		return output.open(t, a, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC)
	})
	m.Add("write(IZ)V", output.writeByte)
	m.Add("writeBytes([BIIZ)V", output.writeBytes)
}

func randomAccessFile(m env.Methods) {
	m.Empty("initIDs()V")
	m.Add("open0(Ljava/lang/String;I)V", func(t *env.Thread, a env.Args) env.Value {
		const readOnly, sync, syncData = 1, 4, 8
		flags := unix.O_RDWR | unix.O_CREAT
		switch mode := a.Int(2); {
		case mode&readOnly != 0:
			flags = unix.O_RDONLY
		case mode&sync != 0:
			flags |= unix.O_SYNC
		case mode&syncData != 0:
			flags |= unix.O_DSYNC
		}
		return randomAccess.open(t, a, flags)
	})
	m.Add("read0()I", randomAccess.readByte)
	m.Add("readBytes([BII)I", randomAccess.readBytes)
	m.Add("write0(I)V", randomAccess.writeByte)
	m.Add("writeBytes([BII)V", randomAccess.writeBytes)
	m.Add("length()J", randomAccess.length)
	m.Add("getFilePointer()J", randomAccess.position)
	m.Add("seek0(J)V", func(t *env.Thread, a env.Args) env.Value {
		fd := randomAccess.pin(t, a)
		defer sys.Unpin(fd)
		seek(t, fd, a.Long(1), unix.SEEK_SET)
		return env.Void
	})
	m.Add("setLength(J)V", func(t *env.Thread, a env.Args) env.Value {
		fd, length := randomAccess.pin(t, a), a.Long(1)
		defer sys.Unpin(fd)
		sys.CheckIO(t, sys.Do(t, func() error { return unix.Ftruncate(fd, length) }))
		if position(t, fd) > length {
			seek(t, fd, length, unix.SEEK_SET)
		}
		return env.Void
	})
}

const streamClosed = "Stream Closed"

// pin returns the stream's descriptor, for the caller to unpin.
func (s *stream) pin(t *env.Thread, a env.Args) int {
	fd := sys.PinFD(s.Get(t, a.Ref(0)))
	if fd == -1 {
		t.Throw(sys.IOException, streamClosed)
	}
	return fd
}

// check throws the failure of a call during which another thread may have closed the stream.
func (s *stream) check(t *env.Thread, a env.Args, err error) {
	if sys.Errno(err) == unix.EBADF && sys.FD(s.Get(t, a.Ref(0))) == -1 {
		t.Throw(sys.IOException, streamClosed)
	}
	sys.CheckIO(t, err)
}

func (s *stream) open(t *env.Thread, a env.Args, flags int) env.Value {
	fd, err := open(t, t.PlatformString(a.Ref(1)), flags, 0o666)
	if err == nil && flags == unix.O_RDONLY { // the kernel refuses a directory only to writers
		if stat, _ := statDescriptor(t, fd); stat.Mode&unix.S_IFMT == unix.S_IFDIR {
			_, err = unix.Close(fd), unix.EISDIR
		}
	}
	if err != nil {
		const constructor = "(Ljava/lang/String;Ljava/lang/String;)V"
		t.Rethrow(t.New("java/io/FileNotFoundException", constructor, a.Handle(1), t.NewString(sys.Text(err))))
	}
	descriptor := s.Get(t, a.Ref(0))
	sys.SetFD(descriptor, fd)
	*descriptorAppends.At(descriptor) = flags&unix.O_APPEND != 0
	return env.Void
}

func (s *stream) length(t *env.Thread, a env.Args) env.Value {
	fd := s.pin(t, a)
	defer sys.Unpin(fd)
	return env.Long(size(t, fd))
}

func (s *stream) position(t *env.Thread, a env.Args) env.Value {
	fd := s.pin(t, a)
	defer sys.Unpin(fd)
	return env.Long(position(t, fd))
}

func (s *stream) read(t *env.Thread, a env.Args, into []byte) int {
	fd := s.pin(t, a)
	defer sys.Unpin(fd)
	n, err := sys.Retry(t, func() (int, error) { return unix.Read(fd, into) })
	s.check(t, a, err)
	return n
}

func (s *stream) readByte(t *env.Thread, a env.Args) env.Value {
	var one [1]byte
	if s.read(t, a, one[:]) == 0 {
		return env.Int(sys.EOF)
	}
	return env.Int(int(one[0]))
}

func (s *stream) readBytes(t *env.Thread, a env.Args) env.Value {
	wanted := len(sys.Span(t, a, 1))
	if wanted == 0 {
		return env.Int(0)
	}
	piece := wanted
	if wanted > sys.PooledSize { // a file never makes a second read wait, so it can pass through a small buffer
		if stat, _ := statDescriptor(t, sys.FD(s.Get(t, a.Ref(0)))); stat.Mode&unix.S_IFMT == unix.S_IFREG {
			piece = sys.PooledSize
		}
	}
	buffer := sys.NewBuffer(t, piece)
	defer buffer.Free()
	done := 0
	for more := true; more; {
		n := s.read(t, a, buffer[:min(piece, wanted-done)])
		for from, to := range t.Pieces(n, env.CopyPiece) {
			done += copy(sys.Span(t, a, 1)[done:], buffer[from:to])
		}
		more = n == piece && done < wanted
	}
	if done == 0 {
		return env.Int(sys.EOF)
	}
	return env.Int(done)
}

func (s *stream) write(t *env.Thread, a env.Args, data []byte) env.Value {
	if len(data) == 0 { // which even a closed stream takes
		return env.Void
	}
	fd := s.pin(t, a)
	defer sys.Unpin(fd)
	s.check(t, a, sys.WriteAll(t, fd, data))
	return env.Void
}

func (s *stream) writeByte(t *env.Thread, a env.Args) env.Value {
	return s.write(t, a, []byte{byte(a.Int(1))})
}

func (s *stream) writeBytes(t *env.Thread, a env.Args) env.Value {
	buffer := sys.NewBuffer(t, len(sys.Span(t, a, 1)))
	defer buffer.Free()
	for from, to := range t.Pieces(len(buffer), env.CopyPiece) {
		copy(buffer[from:to], sys.Span(t, a, 1)[from:])
	}
	return s.write(t, a, buffer)
}
