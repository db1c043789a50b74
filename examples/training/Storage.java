import java.io.*;
import java.nio.file.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.stream.Stream;

/** Files, dates and times. */
public class Storage {
    public static void main(String[] args) throws IOException {
        Path notes = Files.createDirectories(Path.of("out", "notes")).resolve("today.txt");
        Files.writeString(notes, times());
        System.out.println(Files.readString(notes).length() + " " + Files.readAllLines(notes) + Files.size(notes) + Files.exists(notes));
        System.out.println(Files.getLastModifiedTime(notes).toInstant().isAfter(Instant.EPOCH));
        try (BufferedReader reader = new BufferedReader(new FileReader(notes.toFile()))) {
            System.out.println(reader.readLine());
        }
        try (Stream<Path> tree = Files.walk(Paths.get("out"))) {
            for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
                System.out.println(file.toAbsolutePath().getFileName() + " " + Files.isRegularFile(file));
                Files.delete(file);
            }
        }
    }

    static String times() {
        ZonedDateTime meeting = LocalDateTime.of(2030, 1, 15, 12, 0).atZone(ZoneId.of("America/New_York"));
        ZonedDateTime next = ZonedDateTime.parse(meeting.plusDays(7).toString());
        return String.join("\n", Duration.between(meeting, next).toString(), LocalDate.parse("2030-02-01").toString(), Instant.EPOCH.toString(),
            next.format(DateTimeFormatter.ofPattern("EEE, d MMM yyyy HH:mm:ss Z")), "" + LocalDateTime.now().isBefore(LocalDateTime.MAX));
    }
}
