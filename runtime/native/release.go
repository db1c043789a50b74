package native

import (
	"strings"

	"govm/runtime/env"
)

// The subpackages name a native as the oldest release that has it does. This file has the places to which later
// releases moved natives without changing what they do.

// inherit lets a class have the natives of another, besides its own.
func inherit(table env.Natives, class, from string) {
	inherited, own := table[from], table[class]
	table[class] = func(m env.Methods) {
		inherited(m)
		if own != nil {
			own(m)
		}
	}
}

// rename takes pairs of a new name and the native's old name and descriptor. A new name may have a descriptor too.
func rename(table env.Natives, class string, pairs ...string) {
	list := table[class]
	table[class] = func(m env.Methods) {
		list(m)
		for i := 0; i < len(pairs); i += 2 {
			name, old := pairs[i], pairs[i+1]
			if !strings.Contains(name, "(") {
				name += old[strings.IndexByte(old, '('):]
			}
			m.Alias(name, old)
		}
	}
}

// wrapped names the natives of a class that have gained a wrapper in Java, and with it the suffix 0.
func wrapped(table env.Natives, class string, names ...string) {
	list := table[class]
	table[class] = func(m env.Methods) {
		list(m)
		for _, name := range names {
			for s := range m {
				if s.Name == name {
					m.Alias(name+"0"+s.Descriptor, name+s.Descriptor)
				}
			}
		}
	}
}

func followReleases(table env.Natives) {
	const ch, reflect = "sun/nio/ch/", "jdk/internal/reflect/"
	wrapped(table, "java/lang/Object", "wait")
	wrapped(table, "java/lang/Thread", "yield")
	wrapped(table, "java/io/FileDescriptor", "sync")
	wrapped(table, "java/io/RandomAccessFile", "length", "readBytes", "setLength", "writeBytes")
	wrapped(table, "java/io/UnixFileSystem", "checkAccess", "createDirectory", "createFileExclusively",
		"getLastModifiedTime", "getLength",
		"getSpace", "list", "setLastModifiedTime", "setPermission", "setReadOnly")
	wrapped(table, "sun/nio/fs/UnixNativeDispatcher",
		"fchmod", "fchown", "fstat", "futimens", "futimes", "read", "readdir", "write")
	wrapped(table, ch+"NativeThread", "current", "signal")
	rename(table, "java/lang/Thread", "sleepNanos0", "sleep0(J)V")
	rename(table, "jdk/internal/misc/ScopedMemoryAccess", "closeScope0(Ljdk/internal/foreign/MemorySessionImpl;)Z",
		"closeScope0(Ljdk/internal/misc/ScopedMemoryAccess$Scope;"+
			"Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z")
	dispatchers := [...]string{"UnixDispatcher", "UnixFileDispatcherImpl", "SocketDispatcher", "DatagramDispatcher"}
	for _, dispatcher := range dispatchers {
		inherit(table, ch+dispatcher, ch+"FileDispatcherImpl")
	}
	inherit(table, "java/net/InetAddress", "java/net/InetAddressImplFactory")
	inherit(table, "jdk/internal/io/JdkConsoleImpl", "java/io/Console")
	inherit(table, reflect+"DirectMethodHandleAccessor$NativeAccessor", reflect+"NativeMethodAccessorImpl")
	inherit(table, reflect+"DirectConstructorHandleAccessor$NativeAccessor", reflect+"NativeConstructorAccessorImpl")
}
