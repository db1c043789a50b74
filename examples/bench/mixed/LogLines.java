// Regular expressions, String.format, dates and short-string searches over log lines.
// args: 150
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.regex.*;

public class LogLines {
    static final Pattern LINE = Pattern.compile("(\\S+) \\[(\\w+)] (GET|POST) /([a-z/]+)\\?id=(\\d+) (\\d{3})");
    static final String[] PATHS = {"shop/cart", "shop/item", "login", "search/results"};

    public static void main(String[] args) {
        long sum = 0;
        LocalDateTime time = LocalDateTime.of(2020, 1, 1, 0, 0, 1);
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            Map<String, Integer> hits = new TreeMap<>();
            for (int i = 0; i < 1000; i++) {
                time = time.plusSeconds(i % 60);
                String line = String.format("%s [%s] %s /%s?id=%d %d", DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time),
                    i % 7 == 0 ? "warn" : "info", i % 3 == 0 ? "POST" : "GET", PATHS[i % 4], i * round, 200 + i % 5);
                Matcher m = LINE.matcher(line);
                if (!m.matches()) throw new IllegalStateException(line);
                hits.merge(m.group(2).toUpperCase(Locale.ROOT) + m.group(4), line.indexOf("id=") + line.lastIndexOf(' '), Integer::sum);
                sum += LocalDateTime.parse(m.group(1)).getDayOfYear() + line.getBytes(java.nio.charset.StandardCharsets.UTF_8).length;
            }
            sum = sum * 31 + hits.hashCode();
        }
        System.out.println("checksum " + sum);
    }
}
