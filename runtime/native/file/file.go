// Package file holds the natives of files: java.io, sun.nio.fs, file channels, mapped buffers and java.util.prefs.
package file

import (
	"govm/runtime/env"
)

// Register adds the package's natives to the table.
func Register(table env.Natives) {
	table["java/io/FileDescriptor"] = fileDescriptor
	table["java/io/FileCleanable"] = fileCleanable
	table["java/io/FileInputStream"] = fileInputStream
	table["java/io/FileOutputStream"] = fileOutputStream
	table["java/io/RandomAccessFile"] = randomAccessFile
	table["java/io/UnixFileSystem"] = unixFileSystem
	table["java/io/Console"] = console
	table["sun/nio/fs/UnixNativeDispatcher"] = unixDispatcher
	table["sun/nio/fs/LinuxNativeDispatcher"] = func(m env.Methods) {
		linuxDispatcher(m)
		directCopy(m)
	}
	table["sun/nio/fs/LinuxWatchService"] = watchService
	table["sun/nio/fs/UnixCopyFile"] = copyFile
	table["sun/nio/fs/UnixFileSystem"] = bufferedCopy
	table["sun/nio/ch/FileDispatcherImpl"] = fileDispatcher
	table["sun/nio/ch/FileChannelImpl"] = fileChannel
	table["sun/nio/ch/FileKey"] = fileKey
	table["java/nio/MappedMemoryUtils"] = mappedMemory
	table[systemClass] = unixSystem
	table["java/util/prefs/FileSystemPreferences"] = preferences
}
