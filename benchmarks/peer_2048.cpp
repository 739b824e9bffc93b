// Makes nneonneo/2048-ai play games silently, and prints each one's score, largest tile and number of moves.
// Its depth_limit leaves out the first move, so 2 there is three moves deep. In a copy of that repository:
//
//   ./configure
//   sed 's/state.depth_limit = std::max.*/state.depth_limit = 2;/' 2048.cpp > fixed.cpp
//   g++ -O3 -march=native -I. PATH/TO/peer_2048.cpp -o depth3
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#define printf(...) ((void)0)
#define gettimeofday(time, zone) ((void)0)
#define main its_own_main
#include "fixed.cpp"
#undef main

int main(int count, char **arguments) {
    init_tables();
    for (int games = count > 1 ? atoi(arguments[1]) : 1; games > 0; games--) {
        board_t board = initial_board();
        int moves = 0, unearned = score_board(board);
        for (int move; (move = find_best_move(board)) >= 0; moves++) {
            board_t rank = draw_tile();
            unearned += 4 * (rank == 2);
            board = insert_tile_rand(execute_move(move, board), rank);
        }
        fprintf(stdout, "%.0f %d %d\n", score_board(board) - unearned, 1 << get_max_rank(board), moves);
    }
}
