/* The handout says what this program must do.
   So far it only opens the file. */
#include <stdio.h>

#define ROWS {{ game.grid.height }}
#define COLUMNS {{ game.grid.width }}

{% if game.build.input_file %}
int main(void)
{
    FILE *moves = fopen("{{ game.build.input_file }}", "r");

{% else %}
int main(int argc, char *argv[])
{
    FILE *moves;

    if (argc != 2) {
        fprintf(stderr, "Give the name of a moves file.\n");
        return 1;
    }
    moves = fopen(argv[1], "r");
{% endif %}
    if (moves == NULL) {
        fprintf(stderr, "The moves file does not open.\n");
        return 1;
    }

    /* Your code goes here. */

    fclose(moves);
    return 0;
}

