// release: 25
// Memory segments and arenas, and the file operations whose natives have changed since 17.

import java.io.*;
import java.lang.foreign.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;

public class Segments {
    public static void main(String[] args) throws Exception {
        MemorySegment escaped;
        try (Arena arena = Arena.ofShared()) {
            escaped = arena.allocate(ValueLayout.JAVA_LONG, 1000);
            for (int i = 0; i < 1000; i++) escaped.setAtIndex(ValueLayout.JAVA_LONG, i, i * 3L);
            System.out.println(escaped.elements(ValueLayout.JAVA_LONG).mapToLong(s -> s.get(ValueLayout.JAVA_LONG, 0)).sum() + arena.allocateFrom("é").getString(0).length());
        }
        try { escaped.get(ValueLayout.JAVA_BYTE, 0); } catch (IllegalStateException e) { System.out.println(e.getMessage()); }

        // A loop that has been compiled notices that another thread closes its arena.
        Arena shared = Arena.ofShared();
        MemorySegment cell = shared.allocate(ValueLayout.JAVA_INT);
        Thread reader = Thread.ofPlatform().start(() -> {
            try { while (cell.get(ValueLayout.JAVA_INT, 0) == 0) {} } catch (IllegalStateException e) { System.out.println("closed"); }
        });
        Thread.sleep(500);
        shared.close();
        reader.join();

        Path first = Files.writeString(Path.of("first"), "0123456789"), second = Files.copy(first, Path.of("second"));
        Files.setLastModifiedTime(second, FileTime.fromMillis(1_234_567));
        Files.setPosixFilePermissions(second, PosixFilePermissions.fromString("rw-r-----"));
        System.out.println(Files.getLastModifiedTime(second) + " " + PosixFilePermissions.toString(Files.getPosixFilePermissions(second)) + " " + Files.exists(Path.of("none")) + " " + Files.isReadable(first));
        try (var from = FileChannel.open(first); var to = FileChannel.open(second, StandardOpenOption.READ, StandardOpenOption.WRITE); var arena = Arena.ofConfined(); var lock = to.lock()) {
            System.out.println(to.transferFrom(from, 10, 4) + " " + from.transferTo(8, 2, to));
            to.map(FileChannel.MapMode.READ_WRITE, 0, 14, arena).set(ValueLayout.JAVA_BYTE, 5, (byte) '-');
        }
        try (var in = Files.newInputStream(second); var plain = new FileInputStream("second")) {
            System.out.println(in.available() + " " + new String(plain.readAllBytes()));
        }
    }
}
