import java.util.*;
import java.util.regex.*;

/** Strings, regular expressions and formatting. */
public class Text {
    public static void main(String[] args) {
        String line = " 2 Pears; 14 plums, size=large ";
        System.out.println(String.join("|", line.strip().toLowerCase().split("[;,]\\s*")) + line.replace("2", "two").repeat(2).split(" ").length);
        Matcher matcher = Pattern.compile("(\\d+) ([A-Za-z-]+)").matcher(line);
        while (matcher.find()) {
            System.out.printf("%-10s %4d%n", matcher.group(2), Integer.valueOf(matcher.group(1)));
        }
        System.out.println(line.matches("^.*(size|weight)=\\w+\\W?$") + line.replaceAll("\\s+", "_"));
        System.out.println(Pattern.compile("\\W+").splitAsStream(line).count());
        System.out.println(String.format("%s %,d %05d %x %.2f %6.1f%% %b %c", line, 1234567L, 42, 255, Math.PI, 99.5, true, 'c'));
        System.out.println(Double.parseDouble("2.5") + " " + new StringBuilder(line).reverse().append(1.5f));
    }
}
