<PokerGame name="Badugi">
  <Description>
    Three draws to four low cards of different ranks and suits.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>8</MaxPlayers>
  <SmallBlind>5</SmallBlind>
  <BigBlind>10</BigBlind>
  <MinBet>10</MinBet>
  <BigBet>20</BigBet>
  <Betting limit="fixed" betcap="4"/>
  <Sequences>
    <Sequence type="blinds"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="player" count="4"/>
    <Sequence type="bet"/>
    <Sequence type="discard" street="First draw" redealcardtype="player" ifshort="reshuffle"/>
    <Sequence type="bet"/>
    <Sequence type="discard" street="Second draw" redealcardtype="player" ifshort="reshuffle"/>
    <Sequence type="bet" minbet="BigBet"/>
    <Sequence type="discard" street="Third draw" redealcardtype="player" ifshort="reshuffle"/>
    <Sequence type="bet" minbet="BigBet"/>
  </Sequences>
  <Showdown>
    <Hand ranking="badugi"/>
  </Showdown>
</PokerGame>
